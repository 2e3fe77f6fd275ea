import pytest
from django.core import mail

from casino.backoffice.overview import counting, summary
from casino.backoffice.overview.models import NextSummary
from casino.notifications.models import Notice
from casino.notifications.outbox import send_mail
from casino.notifications.push.models import Push
from casino.ops.backup.archive import Batch
from casino.ops.backup.redaction import without_sign_ins
from casino.players.models import Player
from tests.casino.accounting.month import at
from tests.casino.backoffice.overview.weeks import RAKED, evening, people
from tests.support.factories import make_staff
from tests.support.pushes import pushed, subscribed
from tests.support.schedules import told

pytestmark = pytest.mark.django_db


@pytest.fixture
def owner(settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "smtp://localhost", "https://room.example"
    return reader("mail", "push")


def reader(*ways):
    with at(3, 12):
        player = make_staff("auditor", email="owner@example.org", email_confirmed=True)
        subscribed(player)
        summary.choose(player=player, ways=ways)
    return player


def tick(day, hour):
    with at(day, hour):
        counting.catch_up()
        summary.send_if_due()


def test_it_comes_once_on_monday_morning_in_the_ways_asked_for(owner):
    group, by_push, silent = people(4), reader("push"), reader()
    evening(group[:3], 1, minutes=(0, 5), **RAKED)
    evening(group[1:], 4, minutes=(0, 5, 11), **RAKED)
    tick(8, 23)
    tick(9, 8)
    assert not told(owner)
    tick(9, 9)
    tick(9, 9)
    text = (
        "Your week, 2 Mar to 8 Mar. Revenue: US$9.00, up 50%. Profit: US$9.00, up 50%. "
        "Players: 3. 1 new, 0 lapsed. Table-hours: 0.2, up 100%."
    )
    assert [told(each) for each in (owner, by_push, silent)] == [[text], [text], []]
    assert [len(pushed(each)) for each in (owner, by_push, silent)] == [1, 1, 0]
    with at(9, 10):
        send_mail()
    [sent] = mail.outbox
    assert sent.body == f"{text}\n\nhttps://room.example/overview/?since=2026-03-02&until=2026-03-08\n"


def test_after_an_outage_only_the_last_week_is_sent(owner):
    tick(25, 12)
    tick(25, 13)
    assert [text[:27] for text in told(owner)] == ["Your week, 16 Mar to 22 Mar"]


def test_a_restored_room_repeats_no_week(owner):
    """Its backup is from before Monday, on which the room that was lost may have sent the summary."""
    assert not list(without_sign_ins([Batch(NextSummary._meta.label_lower, ["id"], [[1]])], ""))
    NextSummary.objects.all().delete()
    tick(9, 12)
    tick(9, 13)
    assert not told(owner)
    tick(16, 12)
    assert len(told(owner)) == 1


def test_it_waits_for_the_count_of_an_old_rooms_hands(owner):
    evening(people(3), 4)
    with at(9, 12):
        summary.send_if_due()
    assert not told(owner)
    tick(9, 13)
    assert "Players: 3" in told(owner)[0]


@pytest.mark.parametrize("change", [{"role": "floor"}, {"status": "suspended"}])
def test_whoever_may_no_longer_read_the_books_gets_not_even_what_was_queued(owner, change):
    tick(9, 12)
    assert Push.objects.still_wanted().count() == 1
    Player.objects.filter(pk=owner.pk).update(**change)
    with at(9, 13):
        send_mail()
    tick(16, 12)
    assert (mail.outbox, Push.objects.still_wanted().count(), Notice.objects.count()) == ([], 0, 1)


def test_the_page_saves_the_choice_and_says_what_would_stop_it(client, staff):
    with at(3, 12):
        client.force_login(staff)
        saved = client.post("/overview/summary/", {"ways": ["mail", "push"]}, follow=True).text
        assert "each Monday" in saved and "room has a mail server" in saved and "turn push on" in saved
        assert "by mail and push" in client.get("/overview/").text
        assert "no more summaries" in client.post("/overview/summary/", follow=True).text
    with at(25, 12):
        summary.choose(player=staff, ways=["mail"])
    tick(25, 13)
    assert not told(staff)


def test_a_room_with_no_play_yet_is_told_just_that(owner):
    tick(9, 9)
    assert told(owner) == ["Your week, 2 Mar to 8 Mar. Nobody had played yet."]
