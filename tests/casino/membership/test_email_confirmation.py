import pytest
from django.core import mail
from django.test import Client

from casino.membership import email_confirmation, signed_links
from casino.membership.administration import set_details
from casino.notifications import outbox
from tests.support.factories import PASSWORD, make_player

pytestmark = pytest.mark.django_db

SITE = "https://cards.example.org"


@pytest.fixture
def player(settings, client):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", SITE
    player = make_player()
    client.force_login(player)
    return player


def mailed():
    """The last word of each new mail, by its address."""
    outbox.send_mail()
    signed_links.send_mail()
    sent, mail.outbox = mail.outbox, []
    return [(each.to[0], each.body.split()[-1].removeprefix(SITE)) for each in sent]


def is_told(player):
    outbox.notify(player.pk, "Private", key=str(player.notices.count()))
    return "Private" in dict(mailed()).values()


def test_an_address_is_told_nothing_until_its_player_opens_the_link(player, client):
    client.post("/accounts/details/", {"email": "ann@example.org"})
    [(address, link)] = mailed()
    assert address == "ann@example.org"
    assert link not in client.get("/notices/").text
    stranger = Client()
    assert stranger.get(link).url.startswith("/accounts/login/")
    stranger.force_login(make_player(email=address))
    assert "for another account" in stranger.get(link, follow=True).text
    assert not is_told(player)
    assert "is confirmed" in client.get(link, follow=True).text
    assert is_told(player)


def test_a_new_address_starts_afresh(player, client, staff):
    client.post("/accounts/details/", {"email": "ann@example.org"})
    [(_, link)] = mailed()
    client.get(link)
    outbox.notify(player.pk, "Waiting", key="waiting")
    set_details(player_id=player.pk, actor=staff, email="typo@example.org")
    [(address, new_link)] = mailed()
    assert address == "typo@example.org" and new_link.startswith("/accounts/email/")
    assert "has lapsed" in client.get(link, follow=True).text
    assert not is_told(player)


def test_an_address_cannot_be_pestered(player, client):
    for _ in range(email_confirmation.MOST_A_DAY + 2):
        client.post("/accounts/details/", {"email": "ann@example.org"})
    assert len(mailed()) == email_confirmation.MOST_A_DAY


def test_an_address_that_came_with_the_account_is_asked_once(player):
    imported = make_player(email="bo@example.org")
    for _ in range(2):
        Client().post("/accounts/login/", {"login": imported.username, "password": PASSWORD})
    assert [address for address, _ in mailed()] == ["bo@example.org"]


def test_the_details_page_says_that_an_address_is_not_confirmed(player, client):
    assert "open the link" in client.post("/accounts/details/", {"email": "ann@example.org"}, follow=True).text
    assert "Not confirmed yet" in client.get("/accounts/details/").text
    assert player.notices.filter(read_at=None).exists()
    client.get(mailed()[0][1])
    assert not player.notices.filter(read_at=None).exists()
    assert "Not confirmed yet" not in client.get("/accounts/details/").text
