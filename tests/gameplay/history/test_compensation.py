import pytest
from django.urls import reverse

from casino.accounting.rollup.update import update_books
from casino.cashier import approvals
from casino.cashier.models import Approval, Receipt
from casino.cashier.services import adjustments
from casino.core.errors import NotAllowed, Refused
from casino.ledger.accounts import wallet_balance
from casino.notifications.models import Notice
from casino.ops.audit.room import audit
from casino.players.models import Player
from casino.room.models import Room
from gameplay.history import selectors, services
from gameplay.models import Dispute
from tables.models import Table
from tables.services import change_table
from tests.casino.accounting.api.calling import Api
from tests.gameplay.history.test_disputes import browser_of
from tests.support.factories import make_staff, make_table
from tests.support.pages import words
from tests.support.playing import disputed_hand

pytestmark = pytest.mark.django_db

UPHELD = {"verdict": "upheld", "ruling": "The low was misread."}


class Case:
    def __init__(self):
        Room.change(approval_threshold=100)
        self.dispute = Dispute.objects.get(pk=disputed_hand(make_table(), "My low won.")["dispute_id"])
        self.player, self.judge, self.manager = self.dispute.player, make_staff(), make_staff()
        self.own, self.staff = browser_of(self.player), browser_of(self.judge)

    def rule(self, chips, **more):
        return words(self.staff.post(self.dispute.get_absolute_url(), UPHELD | {"chips": chips} | more, follow=True))

    def compensate(self, chips, earlier):
        path = reverse("compensate", args=[self.dispute.pk])
        return words(self.staff.post(path, {"chips": chips, "earlier": earlier}, follow=True))

    def everyone_reads(self, state):
        staff_pages = [self.dispute.get_absolute_url(), self.dispute.hand_url, reverse("disputes")]
        pages = [self.own.get(self.dispute.hand_url), *map(self.staff.get, staff_pages)]
        return all(state in words(page) for page in pages)

    @property
    def wallet(self):
        return wallet_balance(self.player.pk)

    @property
    def last_notice(self):
        return Notice.objects.filter(player=self.player).latest("pk").text


@pytest.fixture
def case():
    yield Case()
    assert audit().problems == []


def test_a_ruling_pays_once_and_its_receipt_and_hand_lead_to_each_other(case):
    assert "has been told. Compensation of 60 chips has been paid." in case.rule(60)
    assert "already given that ruling" in case.rule(60)
    assert "already been ruled on" in case.rule(70)
    assert "already been sent" in case.compensate(60, earlier=0)
    for earlier in (0, 1):
        assert "nothing more was paid" in case.compensate(70, earlier)

    receipt = Receipt.objects.get(kind="compensation")
    assert (case.wallet, receipt.cashier) == (60, case.judge) and case.everyone_reads("has been paid.")
    for client in (case.own, case.staff, browser_of(make_staff("cashier"))):
        assert f'href="{receipt.get_absolute_url()}"' in client.get(case.dispute.hand_url).text
        assert f'href="{case.dispute.hand_url}"' in client.get(receipt.get_absolute_url()).text
    assert f'href="{case.dispute.get_absolute_url()}"' in case.staff.get(case.dispute.hand_url).text
    rival = case.dispute.table.sittings.exclude(player=case.player).first().player
    assert "ompensation" not in browser_of(rival).get(case.dispute.hand_url).text


def test_a_receipt_names_a_private_game_only_to_its_player_and_the_floor(case):
    case.rule(60)
    change_table(actor=case.manager, table_id=case.dispute.table_id, name="Hush", private=True)
    path = Receipt.objects.get(kind="compensation").get_absolute_url()
    readers = (case.own, case.staff, browser_of(make_staff("cashier")))
    assert ["Hush" in each.get(path).text for each in readers] == [True, True, False]


def test_the_books_show_it_and_prove(case):
    case.rule(60)
    update_books()
    books = browser_of(case.manager)
    for slug in ("trial-balance", "liability-proof", "player-roll-forward", "exceptions", "profit-and-loss"):
        assert "Compensation" in books.get(reverse("report", args=[slug])).text
    api = Api()
    proof = api.get("reports/liability-proof/").json()["totals"]
    assert (proof["compensation"], proof["difference"]) == (60, 0)
    [receipt] = [each for each in api.get("receipts/").json()["results"] if each["kind"] == "compensation"]
    assert (receipt["corrects_table"], receipt["corrects_hand"]) == (case.dispute.table_id, 1)


def test_a_large_one_waits_and_can_be_asked_again_when_it_falls_through(case):
    assert "is waiting for a second person" in case.rule(500)
    first = Approval.objects.get()
    assert case.wallet == 0 and case.everyone_reads("nothing has moved yet") and "waiting" in case.last_notice
    assert f'href="{case.dispute.hand_url}"' in browser_of(case.manager).get(reverse("approvals")).text
    assert "nothing more was paid" in case.compensate(50, earlier=1)
    with pytest.raises(Refused, match="your own request"):
        approvals.approve(approval_id=first.pk, actor=case.judge)

    approvals.decline(approval_id=first.pk, actor=case.manager, reason="Twice the pot")
    assert case.everyone_reads("was not approved") and "not approved" in case.last_notice
    assert "Twice the pot" in case.staff.get(case.dispute.get_absolute_url()).text
    assert "Twice the pot" not in case.own.get(case.dispute.hand_url).text
    assert "already given that ruling. Compensation of 500 chips was not approved" in case.rule(500)
    assert "has changed since" in case.compensate(300, earlier=0)

    case.compensate(300, earlier=1)
    approvals.withdraw(approval_id=Approval.objects.latest("pk").pk, actor=case.judge)
    assert case.everyone_reads("was withdrawn") and "withdrawn" in case.last_notice

    for _ in range(2):
        case.compensate(250, earlier=2)
        approvals.approve(approval_id=Approval.objects.latest("pk").pk, actor=case.manager)
    assert case.wallet == 250 and case.everyone_reads("has been paid.") and "put 250 chips" in case.last_notice
    assert [each.state for each in selectors.compensation_for(case.dispute)] == ["paid", "withdrawn", "declined"]


def test_a_reversal_shows_while_it_waits_and_once_it_is_posted(case):
    case.rule(60)
    Room.change(approval_threshold=10)
    receipt = Receipt.objects.get(kind="compensation")
    waiting = adjustments.reverse(receipt=receipt, reason="Wrong player", key="k", actor=make_staff("cashier"))
    assert case.everyone_reads("its reversal is waiting")
    assert "nothing more was paid" in case.compensate(5, earlier=1)

    reversal = approvals.approve(approval_id=waiting.pk, actor=case.manager)
    assert case.everyone_reads("and then reversed") and "was reversed, which took 60" in case.last_notice
    assert f'href="{case.dispute.hand_url}"' in case.own.get(reversal.get_absolute_url()).text
    case.rule(60)
    case.compensate(60, earlier=0)
    assert case.wallet == 0 and Receipt.objects.filter(kind="compensation").count() == 1


def test_a_ruling_that_cannot_pay_is_not_given(case):
    assert "Only an upheld dispute" in case.rule(60, verdict="dismissed")
    assert "Rule on the dispute first" in case.compensate(60, earlier=0)
    Table.objects.update(kind="practice")
    assert "Practice chips have no value" in case.rule(60)
    Table.objects.update(kind="cash")
    Player.objects.filter(pk=case.player.pk).update(status="closed")
    refused = case.rule(60)
    assert "This account is closed" in refused and UPHELD["ruling"] in refused
    assert selectors.open_disputes() and not Notice.objects.filter(key__startswith="dispute") and case.wallet == 0


def test_any_amount_waits_for_a_player_who_may_not_play_and_none_in_a_room_run_alone(case):
    Player.objects.filter(pk=case.player.pk).update(status="suspended")
    assert "is waiting" in case.rule(1)
    approvals.withdraw(approval_id=Approval.objects.get().pk, actor=case.judge)
    Room.change(two_person=False)
    assert "5,000 chips has been paid" in case.compensate("5,000", earlier=1)


@pytest.mark.parametrize("two_person", [True, False])
def test_the_floor_moves_no_chip_alone(case, two_person):
    Room.change(two_person=two_person)
    case.staff = browser_of(floor := make_staff("floor"))
    assert "It waits for a second person" in words(case.staff.get(case.dispute.get_absolute_url()))
    assert "is waiting for a second person" in case.rule(1)
    asked = Approval.objects.get().pk
    Player.objects.filter(pk=case.player.pk).update(role="floor")
    for interested in (floor, Player.objects.get(pk=case.player.pk)):
        with pytest.raises(Refused, match="Somebody else must decide"):
            approvals.approve(approval_id=asked, actor=interested)
    assert case.wallet == 0
    approvals.approve(approval_id=asked, actor=case.manager)
    assert case.wallet == 1


def test_it_can_follow_the_ruling_and_the_floor_sees_an_adjustment_for_the_same_hand(case):
    cashier, table = make_staff("cashier"), case.dispute.table
    adjustments.adjust(player=case.player, amount=7, reason="Misread", key="k", actor=cashier, table=table, hand=1)
    assert "Adjustment of 7 chips" in words(case.staff.get(case.dispute.get_absolute_url()))
    assert "Compensation of" not in case.rule("")
    case.dispute.refresh_from_db()
    with pytest.raises(NotAllowed):
        services.compensate(actor=cashier, dispute=case.dispute, chips=5, earlier=0)
    assert "5 chips has been paid" in case.compensate(5, earlier=0) and case.wallet == 12
