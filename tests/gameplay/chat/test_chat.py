from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from casino.auditlog.models import LogEntry
from casino.core.errors import Refused
from casino.offboarding.account_closing import close_account
from gameplay.chat import announcements, messages, selectors, services
from gameplay.chat.models import ChatBan, Message, Mute
from tables.models import Table
from tests.support.factories import make_player, make_staff, make_table, seat_players


@pytest.fixture
def table(db):
    table = make_table()
    table.ann, table.bob = seat_players(table, [100] * 2)
    return table


def say(table, player, text="Nice hand", key=None):
    services.say(table_id=table.pk, player_id=player.pk, text=text, key=key or f"{Message.objects.count()}")


def heard(table, player):
    return [line["text"] for line in selectors.history(table.pk, player.pk)["lines"]]


def test_a_message_is_said_once_and_leaves_the_table_alone(table):
    before = Table.objects.values("version", "due_at").get()
    for _ in range(2):
        say(table, table.ann, "  Nice\n\thand\x00 ", key="k")
    assert heard(table, table.bob) == ["Nice hand"]
    assert heard(make_table(), table.bob) == []
    assert Table.objects.values("version", "due_at").get(pk=table.pk) == before


@pytest.mark.parametrize(("text", "complaint"), [(" \u200b\n", "Type a message"), ("é" * 201, "at most 200")])
def test_what_cannot_be_said(table, text, complaint):
    with pytest.raises(Refused, match=complaint):
        say(table, table.ann, text)


@given(st.text(max_size=199))
def test_cleaning_gives_one_line_and_is_final(text):
    cleaned = messages.clean_text(f"a{text}")
    assert messages.clean_text(cleaned) == cleaned == cleaned.splitlines()[0]
    assert "\x00" not in cleaned


def test_a_watcher_cannot_talk(table):
    with pytest.raises(Refused, match="with a seat"):
        say(table, make_player())


def test_the_rate_limit_is_each_players_own_and_passes(table):
    for _ in range(5):
        say(table, table.ann)
    with pytest.raises(Refused, match="Wait a moment"):
        say(table, table.ann)
    say(table, table.bob)
    with time_machine.travel(timezone.now() + timedelta(seconds=15)):
        say(table, table.ann)


def test_the_floor_mutes_and_unmutes(table):
    order = {"player_id": table.ann.pk, "actor": make_staff("floor"), "why": "Abuse"}
    for _ in range(2):
        services.set_floor_mute(muted=True, **order)
    with pytest.raises(Refused, match="floor has muted you"):
        say(table, table.ann)
    services.set_floor_mute(muted=False, **order)
    say(table, table.ann)
    assert list(LogEntry.objects.order_by("pk").values_list("player", "after", "remark__text")) == [
        (table.ann.pk, {"muted": muted}, "Abuse") for muted in (True, False)
    ]


def test_a_players_own_mute_is_theirs_alone_and_never_hides_the_floor(table):
    say(table, table.ann)
    announcements.announce(text="Last hands", key="k", minutes=5, table_id=table.pk, actor=make_staff())
    services.set_own_mute(player_id=table.bob.pk, name=table.ann.username, muted=True)
    assert (heard(table, table.bob), heard(table, table.ann)) == (["Last hands"], ["Nice hand", "Last hands"])
    services.set_own_mute(player_id=table.bob.pk, name=table.ann.username, muted=False)
    assert len(heard(table, table.bob)) == 2


def test_an_announcement_is_made_once_as_text_and_comes_down(table, client):
    staff = make_staff("floor")
    client.force_login(table.ann)
    for _ in range(2):
        announcements.announce(text="<b>Food</b> is here", key="k", minutes=5, actor=staff)
    assert client.get("/wallet/").text.count("&lt;b&gt;Food") == LogEntry.objects.count() == 1
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        assert "Food" not in client.get("/wallet/").text
    announcements.take_down(message_id=Message.objects.get().pk, actor=staff)
    assert heard(table, table.ann) == []


def test_closing_an_account_erases_what_the_player_typed(table):
    staff, leaver = make_staff(), make_player("Leaver")
    Message.objects.create(key="old", table=table, author=leaver, text="My own words")
    say(table, table.ann, "Bye, leaver")
    services.set_own_mute(player_id=table.bob.pk, name="Leaver", muted=True)
    services.set_floor_mute(player_id=leaver.pk, muted=True, actor=staff)
    close_account(player_id=leaver.pk, actor=staff)
    assert heard(table, table.ann) == ["Bye, leaver"]
    assert not Mute.objects.exists() and not ChatBan.objects.exists()


def test_chat_is_kept_for_a_week_and_a_banner_while_it_stands(table):
    say(table, table.ann)
    announcements.post(text="No smoking", key="k", minutes=announcements.UNTIL_TAKEN_DOWN)
    for days, kept in [(6, 2), (8, 1)]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            services.delete_old()
        assert Message.objects.count() == kept
