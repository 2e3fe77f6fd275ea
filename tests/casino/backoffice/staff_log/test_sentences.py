import re
from html import unescape

import pytest
from django.test import Client
from django.utils.html import strip_tags

from casino.accounting.webhooks.models import Webhook
from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.backoffice.configuration.services import change_room
from casino.backoffice.staff_log import wording
from casino.backoffice.staff_log.sentences import SENTENCES
from casino.backoffice.staff_log.targets import KINDS
from casino.membership import administration, self_limits
from casino.membership.services import invite
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tables.services import change_table
from tests.casino.accounting.api.calling import integrations
from tests.casino.cashier.cage import adjust, approve, at_work, busy_cage, sell
from tests.support.factories import make_player, make_staff, make_table, make_tournament
from tests.support.schedules import make_series

pytestmark = pytest.mark.django_db


def plain(html):
    return unescape(strip_tags(html))


def latest(reader):
    return wording.rows([LogEntry.objects.latest("pk")], reader)[0]


def said(reader):
    return plain(latest(reader).sentence)


def test_no_action_lacks_its_sentence_or_its_kind_of_target():
    assert set(SENTENCES) == set(Action)
    assert {action.target_kind for action in Action} == set(KINDS)


def test_every_action_reads_as_a_sentence_even_with_no_values(staff):
    entries = [log.draft(actor=SYSTEM, action=action) for action in Action]
    for row in wording.rows(entries, staff):
        assert re.fullmatch(r"The room [a-z][^{}\[\]|]+\.", row.sentence), row.entry.action


def test_the_cage(staff):
    Room.change(chip_value="0.25")
    cashier, ace = at_work(), make_player("Ace")
    sale = sell(cashier, ace, 1200)
    assert said(staff) == f"{cashier} sold 1,200 chips to Ace for US$300.00 by cash, on receipt {sale.number}."
    pages = [f"/players/{cashier.pk}/", f"/players/{ace.pk}/", sale.get_absolute_url()]
    assert re.findall('href="(.*?)"', latest(staff).sentence) == pages
    asked = adjust(cashier, ace, -1100)
    request = f"an adjustment of \N{MINUS SIGN}1,100 chips for Ace (request {asked.pk})."
    assert said(staff) == f"{cashier} asked for approval of {request}"
    approve(asked, staff)
    assert f"{staff} approved {request}" in [plain(row.sentence) for row in wording.rows(LogEntry.objects.all(), staff)]


def test_a_change_gives_both_values_in_the_words_of_its_form(staff):
    table = make_table(name="<b>Old")
    change_table(actor=staff, table_id=table.pk, name="<i>New", rake_basis_points=250, rake_cap=30)
    changes = "the name from “<b>Old” to “<i>New”, the rake from 0% to 2.5% and the rake cap from 0 to 30"
    assert said(staff) == f"{staff} changed the table <i>New: {changes}."
    assert not re.search("<[bi]>", latest(staff).sentence) and not latest(staff).details
    change_room(actor=staff, two_person=False)
    assert said(staff) == f"{staff} changed the settings of the room: the two-person rules from on to off."


def test_a_sentence_takes_the_form_that_its_values_allow(staff):
    ace = make_player("Ace")
    administration.set_role(actor=staff, player_id=ace.pk, role="floor")
    assert said(staff) == f"{staff} gave Ace the floor role."
    administration.set_role(actor=staff, player_id=ace.pk, role="cashier")
    assert said(staff) == f"{staff} gave Ace the cashier role, in place of the floor role."
    self_limits.set_limit(actor=ace, days=7, chips=500)
    assert said(staff) == "Ace changed the weekly limit from none to 500 chips on their own play."
    log.record(actor=staff, action=Action.PLAYER_DETAILS_CHANGED, target=ace, after={"name": "A", "email": "a@b.c"})
    assert said(staff) == f"{staff} changed the email address and the full name of Ace."


def test_what_a_sentence_leaves_out_is_in_its_details(staff):
    log.record(actor=staff, action=Action.ROOM_DRAINED, before={"tide": 1}, after={"tide": 2000, "moon": "<b>full"})
    assert latest(staff).details == (
        "It also records &lt;b&gt;full as the moon and a change of the tide from 1 to 2,000."
    )


def test_a_deleted_target_is_named_by_its_kind_and_has_no_link(staff):
    log.record(actor=SYSTEM, action=Action.WEBHOOK_REMOVED, target=Webhook(pk=404))
    assert latest(staff).sentence == "The room removed webhook 404."


@pytest.mark.parametrize("role", ["manager", "auditor"])
def test_a_busy_rooms_entries_are_whole_sentences_whose_links_open(staff, role, django_assert_max_num_queries):
    busy_cage("Words"), integrations("Words"), make_series(), make_tournament(), invite(note="", key="k", actor=staff)
    reader, client = make_staff(role), Client()
    client.force_login(reader)
    entries = list(LogEntry.objects.all())
    with django_assert_max_num_queries(len(KINDS)):
        rows = wording.rows(entries, reader)
    assert not [str(entry) for entry in entries if not wording.is_whole(entry)]
    pages = {page for row in rows for page in re.findall('href="(.*?)"', row.sentence + row.details)}
    assert ("/integrations/" in pages) == (role == "manager") and len(pages) > 5
    assert {page: status for page in pages if (status := client.get(page).status_code) != 200} == {}
