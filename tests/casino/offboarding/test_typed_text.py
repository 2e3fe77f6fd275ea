"""What a person typed is kept as typed, until the account that it is about is closed."""

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casino.accounting.exports import export
from casino.accounting.rollup.update import update_books
from casino.cashier import approvals
from casino.core import plain_text
from casino.core.db.triggers import AppendOnly
from casino.ledger import journal
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Entry
from casino.membership import administration, services
from casino.notifications.outbox import notify
from casino.offboarding.account_closing import close_account
from casino.ops.audit.room import audit
from casino.players import mentions
from casino.players.actors import SYSTEM
from gameplay.chat.services import say
from gameplay.history import services as disputes
from tables.seats import seating
from tables.services import change_table
from tables.tournaments.books.memos import with_names
from tables.tournaments.services import entering
from tests.casino.accounting.api.calling import Api, problem
from tests.casino.cashier.cage import adjust, approve, at_work, correct_float, key, redeem, return_cash, sell
from tests.support.factories import make_player, make_staff, make_table, make_tournament, register_players
from tests.support.pages import browser_of
from tests.support.playing import deal, folding, play

pytestmark = pytest.mark.django_db


def rows_with(text, models=None):
    rows = [
        (each._meta.label, row) for each in models or apps.get_models() for row in each.objects.order_by("pk").values()
    ]
    return [(label, row) for label, row in rows if text in str(row)]


def holding(text):
    return {label for label, _ in rows_with(text)}


@pytest.fixture
def will(db):
    player = make_player("wsmith", email="will@example.org")
    administration.set_details(player_id=player.pk, actor=make_staff(), name="Will May Cash", email=player.email)
    return player


@pytest.fixture
def floor(db):
    return make_staff("floor")


@pytest.fixture
def words(will):
    return f"I will not pay cash on 3 May,  says WSMITH <will@example.org>. See hand [#{will.pk}]"


def played_hand(*players):
    """Returns its table, where they still sit."""
    table = make_table()
    for seat, player in enumerate([*players, make_player(), make_player()], 1):
        sell(SYSTEM, player, 100)
        seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=100, key=key())
    deal(table)
    play(table, folding)
    return table


def test_a_dispute_and_its_ruling(will, words, staff, staff_client):
    table = played_hand(will)
    dispute = disputes.raise_dispute(player=will, table_id=table.pk, number=1, complaint=f"Complaint: {words}")
    assert escape(f"Complaint: {words}") in staff_client.get(reverse("disputes")).text
    disputes.rule(actor=staff, dispute=dispute, verdict="dismissed", ruling=f"Ruling: {words}")
    own = browser_of(will)
    for page in (staff_client.get(dispute.get_absolute_url()), own.get(dispute.hand_url)):
        assert escape(f"Complaint: {words}") in page.text and escape(f"Ruling: {words}") in page.text
    for page in (own.get("/notices/"), staff_client.get("/log/", {"q": "ruling: PAY"})):
        assert escape(f"Ruling: {words}") in page.text


def test_the_cages_references_and_reasons(will, words, floor, staff_client):
    cashier, api = at_work(), Api()
    sale, gift = sell(cashier, will, 10, reference=words), adjust(cashier, will, 5, reason=words)
    asked = adjust(cashier, will, 5000, reason=words)
    approvals.decline(approval_id=asked.pk, actor=floor, reason=words)
    update_books()

    pages = [sale.get_absolute_url(), gift.get_absolute_url(), reverse("approvals"), "/log/?q=pay"]
    for path in [*pages, "/receipts/?q=not+PAY+cash", reverse("report", args=["exceptions"])]:
        assert escape(words) in staff_client.get(path).text, path
    assert [(each["reference"], each["reason"]) for each in api.all("receipts/")] == [(words, ""), ("", words)]
    assert [(each["reason"], each["answer"]) for each in api.all("approvals/")] == [(words, words)]
    for names in ("true", "false"):
        assert [row["reason"] for row in api.read("reports/exceptions/", names=names)["rows"]] == [words]
    assert not rows_with("not pay", [Entry, *(each for each in apps.get_models() if issubclass(each, AppendOnly))])


def test_the_reasons_for_changing_a_drawer(will, words, staff, floor, staff_client):
    cashier = at_work(cash="5000")
    approve(correct_float(cashier, "500", reason=f"Float: {words}"), floor)
    asked = return_cash(cashier, "100", reason=f"Return: {words}")
    approvals.decline(approval_id=asked.pk, actor=floor, reason=f"Answer: {words}")
    close_account(player_id=will.pk, actor=staff)  # they name the player, but are about the drawer
    for path in (reverse("approvals"), "/log/?q=pay"):
        page = staff_client.get(path).text
        assert all(escape(f"{each}: {words}") in page for each in ("Float", "Return", "Answer")), path
    assert holding("not pay") == {"cashier.Approval", "auditlog.Remark"}


def test_notes_invitations_and_names(will, words, staff, staff_client):
    short = f"Will, cash, [#{will.pk}]"
    administration.add_note(player_id=will.pk, text=words, key=key(), actor=staff)
    services.invite(note=short, key=key(), actor=staff)
    Api(name=short, actor=staff)
    assert escape(words) in staff_client.get(reverse("player", args=[will.pk])).text
    assert short in staff_client.get(reverse("invitations")).text and short in staff_client.get("/integrations/").text
    change_table(table_id=make_table().pk, actor=staff, name=f"Table [#{will.pk}]")
    assert staff_client.get("/log/").text.count(f"Table [#{will.pk}]") == 2  # as the target, and as its new name


def test_a_tournaments_name_is_shown_with_its_entries_and_is_not_hashed(will, staff_client):
    name = f"wsmith cup [#{will.pk}]"
    tournament = make_tournament(name=name)
    [entrant] = register_players(tournament, 1)
    update_books()
    entry, api = Entry.objects.get(kind="entry"), Api()
    assert entry.memo == api.all("entries/")[-1]["memo"] == f"Tournament id {tournament.pk}"
    assert f"Tournament entry · {name}" in browser_of(entrant).get(reverse("wallet")).text
    for path in (reverse("entries"), reverse("entry", args=[entry.position.number])):
        assert f"· {name}" in staff_client.get(path).text


def test_a_tables_name_is_shown_with_its_entries_and_is_not_hashed(will, staff, staff_client):
    table, name = played_hand(will), f"wsmith's [#{will.pk}]"
    change_table(table_id=table.pk, actor=staff, name=name)
    seating.leave(table_id=table.pk, player_id=will.pk)
    deal(table)  # which stands them up
    update_books()
    memos = {(each["kind"], each["memo"]) for each in Api().all("entries/") if each["kind"] in ("buy_in", "cash_out")}
    assert memos == {("buy_in", f"Table id {table.pk}"), ("cash_out", f"Table id {table.pk}")}
    for page in (browser_of(will).get(reverse("wallet")), staff_client.get(reverse("entries"))):
        assert escape(f"· {name}") in page.text and "Table id" not in page.text
    day = journal.open_day()
    for slug in ("journal", "beancount"):
        by_id, by_name = (b"".join(export(slug, day, day, names).write()).decode() for names in (False, True))
        assert (f"Table id {table.pk}" in by_id, name in by_id) == (True, False)
        assert ("Table id" in by_name, name in by_name) == (False, True)


def test_a_name_is_never_worked_out_from_a_memo(db):
    table, other = make_table(name="Ours"), make_table(name="Another")
    memo = f"Table id {other.pk}"
    assert with_names([Entry(memo=memo, table_id=table.pk), Entry(memo=memo)]) == ["Ours", memo]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_sentence_may_name_a_person_and_quote_anything(will, data):
    pieces = ["[#", str(will.pk), f"[#{will.pk}]", "]", "wsmith", "Will", " ", "\\1", "é", "\n"]
    typed = "".join(data.draw(st.lists(st.sampled_from(pieces))))
    sentence = f"{typed}{mentions.mention(will.pk)}{typed}"
    assert mentions.named(sentence) == f"{typed}wsmith{typed}"
    assert mentions.numbered(sentence) == f"{typed}[#{will.pk}]{typed}"


@pytest.mark.parametrize("character", [plain_text.MARK, "\0"])
def test_a_pasted_mention_is_refused_in_any_field(will, staff_client, character):
    pasted, table = f"Pasted {character}[#{will.pk}]", played_hand(will)
    forms = [
        (browser_of(will), reverse("raise_dispute", args=[table.pk, 1]), "complaint"),
        (staff_client, reverse("invitations"), "note"),
        (staff_client, "/integrations/", "name"),
    ]
    for client, path, field in forms:
        response = client.post(path, {field: pasted, "key": key()})
        assert (response.status_code, plain_text.NOT_PLAIN in response.text) == (400, True)
    deposit = {"player": will.pk, "amount": 5, "tender": "card", "reference": pasted}
    assert f"reference: {plain_text.NOT_PLAIN}" in problem(Api().post("deposits/", deposit), 400, "invalid-input")
    assert holding("Pasted") == set()


def test_closing_blanks_the_text_about_one_player_and_nobody_elses(will, words, staff, floor, staff_client):
    other, cashier, api = make_player(), at_work(), Api()
    table = played_hand(will, other)
    for player, text in [(will, "Gone for good"), (other, f"Kept: {words}")]:
        say(table_id=table.pk, player_id=player.pk, text=text, key=key())
        dispute = disputes.raise_dispute(player=player, table_id=table.pk, number=1, complaint=text)
        disputes.raise_dispute(player=player, table_id=table.pk, number=1, complaint=f"{text}, and more")
        disputes.rule(actor=staff, dispute=dispute, verdict="upheld", ruling=text)
        administration.add_note(player_id=player.pk, text=text, key=key(), actor=staff)
        adjust(cashier, player, 5, reason=text)
        asked = api.post("promotions/", {"player": player.pk, "amount": 5000, "reason": text}, f"ask {player}").json()
        approvals.decline(approval_id=asked["id"], actor=floor, reason=text)
        move = {"player": player.pk, "amount": 5, "tender": "card", "reference": text}
        for _ in range(2):
            assert api.post("withdrawals/", move, f"pay {player}").json()["reference"] == text
    services.invite(note="Will, for cash", key=key(), actor=staff)
    notify(other.pk, f"Your cash-out was declined, and {mentions.mention(will.pk)} will know.", key="told")
    seating.leave(table_id=table.pk, player_id=will.pk)
    deal(table)  # which stands them up
    redeem(SYSTEM, will, wallet_balance(will.pk), "card")
    others = rows_with("Kept:")
    assert holding("Gone for good") == holding("Kept:") != set()

    close_account(player_id=will.pk, actor=staff)

    assert holding("Gone for good") == set()
    assert rows_with("Kept:") == others
    assert holding("Will, for cash") == {"players.Invitation"}
    assert f"Your cash-out was declined, and Closed #{will.pk} will know." in browser_of(other).get("/notices/").text
    again = api.post("promotions/", {"player": will.pk, "amount": 5000, "reason": "Gone for good"}, f"ask {will}")
    assert (again.status_code, again.json()["status"], again.json()["reason"]) == (202, "pending", "")
    assert "Erased when the account was closed." in staff_client.get(will.disputes.get().get_absolute_url()).text
    assert audit().problems == []


def test_a_longer_list_takes_no_more_queries(will, staff_client):
    cashier, api = at_work(), Api()
    shift, wallet = cashier.shift.get_absolute_url(), reverse("wallet")
    pages = [(staff_client, path) for path in ("/log/", "/receipts/", shift, reverse("report", args=["exceptions"]))]
    pages += [(api, "receipts/"), (browser_of(will), wallet)]

    def queries_after_more():
        sell(cashier, will, 110, reference="A slip")
        adjust(cashier, will, 1)
        entering.register(tournament_id=make_tournament().pk, player_id=will.pk, key=key())
        update_books()
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(path).status_code for client, path in pages} == {200}
        return len(queries)

    queries_after_more()  # the first visit also notes the address and the key's use
    assert queries_after_more() == queries_after_more()
