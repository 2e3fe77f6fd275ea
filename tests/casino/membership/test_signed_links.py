import csv
import io
from datetime import timedelta

import pytest
import time_machine
from django.core import mail
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from casino.cashier.imports import first_passwords
from casino.core.errors import NotAllowed
from casino.membership import email_confirmation, services, signed_links, tasks
from casino.membership.administration import set_details, set_role, set_status
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.players.models import LinkKind, Player
from tests.stored_rooms.resuming import STORED_ROOMS
from tests.support.factories import make_player, make_staff
from tests.support.installation import Installation

pytestmark = pytest.mark.django_db

SITE, ADDRESS = "https://cards.example.org", "ann@example.org"
NEW_PASSWORD = dict.fromkeys(["password1", "password2"], "a new phrase")


@pytest.fixture
def ann(settings):
    """As if imported."""
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", SITE
    return Player.objects.create_user("ann", ADDRESS)


@pytest.fixture
def maker():
    return make_staff()


def mailed():
    tasks.mail_links()
    sent, mail.outbox = mail.outbox, []
    return {each.to[0]: each.body.split()[-1].removeprefix(SITE) for each in sent}


def reset(player, maker):
    return services.password_reset_path(player=player, actor=maker)


def downloaded(player, maker):
    links = first_passwords.links_csv(site="", actor=maker).decode()
    return list(csv.reader(io.StringIO(links)))[1][3]


def first_password(player, maker):
    first_passwords.mail_links(actor=maker)
    return mailed()[player.email]


def confirmation(player, maker):
    email_confirmation.ask(player)
    return mailed()[player.email]


def invitation(player, maker):
    return "/join/" + services.invite(note="", key="one", actor=maker).token + "/"


def works(link):
    if link.startswith("/accounts/email/"):
        return signed_links.read(LinkKind.CONFIRMATION, link.split("/")[-2]) is not None
    return 'name="password1"' in Client().get(link, follow=True).text


def role_and_back(person, staff):
    for role in ("floor", person.role):
        set_role(player_id=person.pk, role=role, actor=staff)
        yield


def status_and_back(person, staff):
    for status in ("suspended", "active"):
        set_status(player_id=person.pk, status=status, why="Because", actor=staff)
        yield


def email_and_back(person, staff):
    for email in ("other@example.org", person.email):
        set_details(player_id=person.pk, email=email, actor=staff)
        yield


@pytest.mark.parametrize("change", [role_and_back, status_and_back, email_and_back])
@pytest.mark.parametrize("make", [reset, downloaded, first_password, confirmation])
def test_a_change_to_its_player_ends_a_link_for_good(ann, maker, make, change):
    link = make(ann, maker)
    assert works(link)
    assert [works(link) for _ in change(ann, maker)] == [False, False]
    ann.refresh_from_db()
    assert works(make(ann, maker))


@pytest.mark.parametrize("change", [role_and_back, status_and_back])
@pytest.mark.parametrize("make", [reset, downloaded, first_password, invitation])
def test_a_change_to_its_maker_ends_a_link_for_good(ann, maker, staff, make, change):
    link = make(ann, maker)
    list(email_and_back(maker, staff))
    assert works(link)
    assert [works(link) for _ in change(maker, staff)] == [False, False]


@pytest.mark.parametrize("make", [reset, first_password])
@pytest.mark.parametrize("of_maker", [False, True])
def test_a_form_that_is_already_open_ends_too(ann, maker, staff, client, make, of_maker):
    form = client.get(make(ann, maker), follow=True).request["PATH_INFO"]
    list(role_and_back(maker if of_maker else ann, staff))
    assert "no longer works" in client.post(form, NEW_PASSWORD).text
    assert not Player.objects.get(pk=ann.pk).has_usable_password()


@pytest.mark.parametrize("change", [role_and_back, status_and_back])
@pytest.mark.parametrize("of_maker", [False, True])
def test_a_mail_that_is_waiting_is_not_sent_after_a_change(ann, maker, staff, change, of_maker):
    first_passwords.mail_links(actor=maker)
    list(change(maker if of_maker else ann, staff))
    assert mailed() == {}


def test_nothing_is_mailed_for_a_closed_account(ann, maker):
    email_confirmation.ask(ann)
    close_account(player_id=ann.pk, actor=maker)
    assert mailed() == {}


def test_no_first_password_is_mailed_to_somebody_who_has_chosen_one_since(ann, maker, client):
    first_passwords.mail_links(actor=maker)
    client.post(client.get(reset(ann, maker)).url, NEW_PASSWORD)
    assert not any(link.startswith("/welcome/") for link in mailed().values())
    assert Player.objects.get(pk=ann.pk).has_usable_password()


def test_a_request_that_began_before_the_role_was_lost_makes_nothing_that_works(ann, maker, staff):
    set_role(player_id=maker.pk, role="", actor=SYSTEM)
    assert not works(reset(ann, maker)) and not works(downloaded(ann, maker))
    for make in (invitation, first_password):
        with pytest.raises(NotAllowed):
            make(ann, maker)


def test_a_cashier_cannot_have_a_link_mailed_to_themselves(ann, maker):
    with pytest.raises(NotAllowed, match="email address"):
        set_details(player_id=ann.pk, email="cashier@example.org", actor=make_staff("cashier"))
    first_passwords.mail_links(actor=maker)
    assert list(mailed()) == [ADDRESS]


@pytest.mark.parametrize("make", [reset, first_password, confirmation])
def test_the_database_never_holds_a_link(ann, maker, make):
    signature = make(ann, maker).rstrip("/").rpartition(".")[2]
    call_command("dumpdata", stdout=(dump := io.StringIO()))
    assert ADDRESS in dump.getvalue() and signature not in dump.getvalue()


def test_a_link_lasts_from_when_it_is_mailed(ann, maker):
    first_passwords.mail_links(actor=maker)
    with time_machine.travel(timezone.now() + timedelta(days=15)):
        assert works(mailed()[ADDRESS])


def test_a_link_is_of_one_kind_and_for_one_player(ann, maker):
    token = confirmation(ann, maker).split("/")[-2]
    assert not works(f"/welcome/{token}/")
    prefix, _, token = reset(ann, maker).partition("-")
    assert not works(f"{reset(make_player(), maker).partition('-')[0]}-{token}")
    assert not works(f"{prefix}-{token.replace(f'.{maker.pk}.', '.0.', 1)}")
    for bad in ["x.y", "9" * 40, f"{ann.pk}.0.a.b", f"{'9' * 40}.0.a.b", "99999.0.a.b", "٣.0.a.b", "1.0.\ud7ff"]:
        assert not works(f"/welcome/{bad}/")


def test_first_passwords_are_mailed_once_a_day_to_each_address(ann, maker, staff):
    assert works(first_password(ann, maker))
    for each in (maker, staff):
        first_passwords.mail_links(actor=each)
    assert mailed() == {}
    set_details(player_id=ann.pk, actor=staff, email="right@example.org")
    first_passwords.mail_links(actor=maker)
    assert works(mailed()["right@example.org"])


@pytest.mark.slow
def test_an_upgrade_removes_stored_links_and_still_mails_those_that_wait(tmp_path):
    with Installation(tmp_path) as room:
        room.unpack(STORED_ROOMS["0.1.0"])
        room.query(
            """INSERT INTO room_notice
            (player_id, key, secret_link, next_attempt_at, attempts, last_error, text, link, created_at) VALUES
            (3, 'welcome:a', '/welcome/stored-token/', NULL, 1, '', '', '', '2026-01-01'),
            (4, 'welcome:a', '/welcome/stored-token/', '2026-01-01', 0, '', '', '', '2026-01-01'),
            (5, 'confirm:a', '/accounts/email/stored-token/', '2026-01-01', 2, '', '', '', '2026-01-01')"""
        )
        room.query(
            """INSERT INTO players_invitation (token, created_by_id, note, expires_at)
            VALUES ('of-the-manager', 1, '', '2999-01-01'), ('of-a-cashier', 2, '', '2999-01-01')"""
        )
        room.query(
            """INSERT INTO players_invitation (token, created_by_id, note, expires_at, used_by_id)
            VALUES ('used', 1, '', '2999-01-01', 5)"""
        )
        room.manage("migrate")
        assert "stored-token" not in str(room.query("SELECT * FROM notifications_notice"))
        assert room.query("SELECT player_id, kind FROM players_linkmail WHERE next_attempt_at ORDER BY 1") == [
            (4, "first_password"),
            (5, "confirmation"),
        ]
        assert room.query("SELECT key FROM notifications_notice WHERE next_attempt_at") == []
        assert room.query("SELECT key FROM notifications_notice WHERE asks_to_confirm") == [("confirm:a",)]
        assert room.query(
            """SELECT token, max_uses, p.id FROM players_invitation i LEFT JOIN players_player p ON invitation_id = i.id
            WHERE revoked_at IS NULL ORDER BY 1"""
        ) == [("of-the-manager", 1, None), ("used", 1, 5)]
