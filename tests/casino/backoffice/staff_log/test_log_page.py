import pytest

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.players.actors import SYSTEM
from tests.casino.cashier.cage import at_work, sell
from tests.support.factories import make_player, make_table

pytestmark = pytest.mark.django_db


def test_the_log_is_searched_by_person_thing_value_reason_and_date(staff_client, staff):
    ace, table = make_player("Ace"), make_table(name="Gardena")
    first = log.record(actor=staff, action=Action.TABLE_HAND_VOIDED, target=table, why="Ace saw <b>a card</b>")
    second = log.record(actor=SYSTEM, action=Action.PLAYER_BARRED, target=ace, after={"status": "gone"})

    def found(**terms):
        return [entry for entry in staff_client.get("/log/", terms).context["page"] if entry in (first, second)]

    assert found(q="garden") == found(q="dealer void") == found(q="card") == [first]
    assert found(q="gone") == found(q="ace barred") == found(player=ace.pk) == [second]
    assert found(q="ACE") == found(since=first.at.date(), until="9999-12-31") == [second, first]
    assert found(until="2001-01-01") == found(q="%") == []
    page = staff_client.get("/log/", {"since": "soon"}).text
    assert "Ace saw &lt;b&gt;" in page and "Gardena" in page and "filter was ignored" in page


def test_an_action_is_shown_and_found_by_its_words_and_not_its_code(staff_client):
    entry = log.record(actor=SYSTEM, action=Action.RECEIPT_SALE)
    assert "The room sold chips." in staff_client.get("/log/").text
    assert list(staff_client.get("/log/", {"q": "SOLD chip"}).context["page"]) == [entry]
    assert list(staff_client.get("/log/", {"q": "receipt"}).context["page"]) == []


def test_an_entry_is_found_by_the_words_and_figures_of_its_sentence(staff_client):
    entry = log.record(actor=SYSTEM, action=Action.TABLE_HAND_VOIDED, before={"pot": 1500})
    assert list(staff_client.get("/log/", {"q": "returned 1,500"}).context["page"]) == [entry]


def test_an_amount_is_found_as_any_reader_sees_it(staff_client):
    sell(at_work(), make_player(), 1234)
    for typed, count in {"1.234": 1, "$1,234.00": 1, "1.234,00": 1, "1,234.50": 0}.items():
        assert len(staff_client.get("/log/", {"q": f"sold {typed}"}).context["page"]) == count, typed
