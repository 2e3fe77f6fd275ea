import json
import re
from base64 import b64decode

import pytest
from django.urls import reverse

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.core.errors import NotAllowed, Refused
from casino.notifications.models import Notice
from casino.room.models import Room
from gameplay.history import selectors, services
from gameplay.models import Dispute, DisputeAddition
from gameplay.runtime.voiding import void_hand
from harness.buttons import Page
from tables.services import freeze_table
from tests.gameplay.fairness.by_the_book import Book
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.pages import browser_of
from tests.support.playing import deal, drawing, folding, play

pytestmark = pytest.mark.django_db

RULING = {"verdict": "dismissed", "ruling": "The joker is an ace here."}


def cards_in(response):
    return set(re.findall(r'"([2-9TJQKA][cdhs]|Jk)"', response.text))


def looks():
    return list(LogEntry.objects.filter(action__regex="hand|dispute").order_by("pk").values_list("actor", "action"))


@pytest.fixture
def table():
    table = make_table()
    table.players = seat_players(table, [1000] * 3)
    table.first = deal(table).hand
    return table


def dispute_by(player, table, number=1, complaint="I had a wheel."):
    path = reverse("raise_dispute", args=[table.pk, number])
    return browser_of(player).post(path, {"complaint": complaint}, follow=True)


def test_a_dispute_from_complaint_to_notice(table):
    (player, rival, _), floor = table.players, make_staff("floor")
    for _ in range(2):
        assert "The floor has your dispute" in dispute_by(player, table, complaint=f"<b>{rival} cheats").text
    [dispute] = selectors.open_disputes()
    assert dispute.complaint == f"<b>{rival} cheats"
    staff_client, look = browser_of(floor), reverse("look_into", args=[dispute.pk])

    for early in (
        staff_client.post(look, follow=True),
        staff_client.post(dispute.get_absolute_url(), RULING, follow=True),
    ):
        assert "still being played" in early.text and not cards_in(early)
    play(table, folding)
    before = staff_client.get(dispute.get_absolute_url())
    assert f"&lt;b&gt;{rival} cheats" in before.text and not cards_in(before) and not looks()

    opened = staff_client.post(look)
    assert cards_in(opened) == {card for each in table.first.players.values() for card in each.cards}
    assert "matches its commitment" in opened.text
    assert "required" in staff_client.post(dispute.get_absolute_url(), {"verdict": "upheld", "ruling": " "}).text
    for said in ("has been told", "already given that ruling"):
        assert said in staff_client.post(dispute.get_absolute_url(), RULING, follow=True).text
    assert (
        "already been ruled on"
        in staff_client.post(dispute.get_absolute_url(), RULING | {"verdict": "upheld"}, follow=True).text
    )
    assert not cards_in(staff_client.post(look, follow=True))

    assert looks() == [(floor.pk, Action.DISPUTE_VIEWED), (floor.pk, Action.DISPUTE_RULED)]
    notice = Notice.objects.get(player=player, key__startswith="dispute")
    assert "was dismissed: The joker is an ace here." in notice.text
    assert RULING["ruling"] in browser_of(player).get(notice.link).text
    assert "cheats" not in browser_of(rival).get(notice.link).text
    assert not selectors.open_disputes()


def test_a_second_complaint_joins_the_dispute_and_is_read_before_the_ruling(table, monkeypatch):
    monkeypatch.setattr(services, "MAX_ADDITIONS", 1)
    player, floor = table.players[0], browser_of(make_staff("floor"))
    play(table, folding)
    dispute_by(player, table)
    path = Dispute.objects.get().get_absolute_url()
    for said in ("added to your dispute", "already sent that"):
        assert said in dispute_by(player, table, complaint="And the pot was short.").text
    too_many = dispute_by(player, table, complaint="A third thing.").text
    assert "This was not sent" in too_many and "A third thing.</textarea>" in too_many

    stale = floor.post(path, RULING | {"read": 0}).text
    assert "has added to the dispute" in stale and "And the pot was short." in stale and RULING["ruling"] in stale
    assert 'name="read" value="1"' in stale and selectors.open_disputes()
    assert "has been told" in floor.post(path, RULING | {"read": 1}, follow=True).text

    late = dispute_by(player, table, complaint="One more.").text
    assert "has already ruled" in late and "One more." in late and "The floor has your dispute" not in late
    assert [each.text for each in DisputeAddition.objects.all()] == ["And the pot was short."]


def test_a_draft_outlasts_the_look_and_somebody_elses_ruling(table):
    play(table, folding)
    dispute_by(table.players[0], table)
    dispute, floor = Dispute.objects.get(), browser_of(make_staff("floor"))
    draft = {"verdict": "upheld", "ruling": "Half a thought", "chips": "4x"}
    look = reverse("look_into", args=[dispute.pk])
    opened = floor.post(look, draft)
    [button] = Page(look, opened.text).buttons()
    assert cards_in(opened) and "errorlist" not in opened.text
    assert button.fields == {name: [typed] for name, typed in draft.items()}

    services.rule(actor=make_staff(), dispute=dispute, **RULING)
    for path in (look, dispute.get_absolute_url()):
        late = floor.post(path, draft | {"chips": "4"})
        assert "been ruled on" in late.text and "Half a thought" in late.text and not cards_in(late)


def test_a_line_break_counts_as_one_character(table):
    typed = "\n".join(["x" * 99] * 10) + "x"
    dispute_by(table.players[0], table, complaint=typed.replace("\n", "\r\n"))
    assert (Dispute.objects.get().complaint, len(typed)) == (typed, 1000)


def test_only_a_player_in_the_hand_disputes_it_and_what_they_typed_is_kept(table):
    assert "dealt into" in dispute_by(make_player(), table).text
    assert "x" * 1001 in dispute_by(table.players[0], table, complaint="x" * 1001).text
    assert dispute_by(table.players[0], table, number=2).status_code == 404
    assert not Dispute.objects.exists()


def test_open_disputes_are_limited(table, monkeypatch):
    monkeypatch.setattr(services, "MAX_OPEN_DISPUTES", 1)
    play(table, folding)
    play(table, folding)
    dispute_by(table.players[0], table)
    assert "Wait for the floor" in dispute_by(table.players[0], table, number=2).text
    assert Dispute.objects.count() == 1


def test_nobody_looks_into_or_rules_on_a_hand_that_they_played_unless_they_run_the_room_alone(table):
    player, manager, _ = table.players
    manager.role = "manager"
    play(table, folding)
    dispute = services.raise_dispute(player=player, table_id=table.pk, number=1, complaint="No.")
    deeds = [
        lambda actor: services.look_into(actor=actor, dispute=dispute),
        lambda actor: services.open_deck(actor=actor, table_id=table.pk, number=1),
        lambda actor: services.rule(actor=actor, dispute=dispute, **RULING),
    ]
    for deed in deeds:
        with pytest.raises(Refused, match="You played in this hand"):
            deed(manager)
        with pytest.raises(NotAllowed):
            deed(make_staff("cashier"))
    assert not looks()
    Room.change(two_person=False)
    for deed in deeds:
        deed(manager)
    assert len(looks()) == 3


def test_a_dispute_outlives_a_voided_hand_whose_cards_stay_hidden(table):
    dispute_by(table.players[0], table)
    manager, dispute = make_staff(), Dispute.objects.get()
    freeze_table(table_id=table.pk, reason="A test.")
    void_hand(table_id=table.pk, number=dispute.number, actor=manager)
    staff_client = browser_of(manager)
    answer = staff_client.post(reverse("look_into", args=[dispute.pk]), follow=True)
    assert "was called off" in answer.text and not cards_in(answer)
    assert "You played in this hand" in services.why_not_judge(table.players[1], dispute)
    assert "has been told" in staff_client.post(dispute.get_absolute_url(), RULING, follow=True).text


def test_an_auditor_opens_a_finished_deck_and_can_work_it_out_again(table):
    auditor = make_staff("auditor")
    staff_client, path = browser_of(auditor), reverse("open_deck", args=[table.pk, 1])
    assert not cards_in(staff_client.post(path, follow=True)) and not looks()
    play(table, drawing(2))
    assert [
        hand.number for hand in staff_client.get(reverse("decks"), {"q": table.name, "number": "1"}).context["hands"]
    ] == [1]
    assert not staff_client.get(reverse("decks"), {"number": "2"}).context["hands"]

    opened = staff_client.post(path)
    values = {name: b64decode(value) for name, value in opened.context["opened"].deck["named"].items()}
    book = Book(values["Key"], {}, {})
    positions = json.loads(re.search(r'<script id="positions"[^>]*>(.*?)</script>', opened.text)[1])
    assert (book.commitment, book.seal) == (values["Commitment"], values["Seal"])
    assert {each["number"]: each["card"] for each in positions} == dict(enumerate(book.cards[:53]))
    assert [each["card"] for each in positions[15:]] == list(table.first.stub)
    assert looks() == [(auditor.pk, Action.HAND_DECK_OPENED)]


def test_a_hand_leads_its_player_back_to_their_hands_and_an_auditor_to_the_decks(table):
    for viewer, back in ((table.players[0], "Your hands"), (make_staff("auditor"), "Decks")):
        assert f'aria-label="{back}"' in browser_of(viewer).get(reverse("hand", args=[table.pk, 1])).text
