from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from casino.accounting.api.models import StoredResponse
from casino.auditlog.models import LogEntry
from casino.cashier import approvals
from casino.cashier.imports import first_passwords
from casino.cashier.models import Receipt
from casino.ledger.accounts import wallet_balance
from casino.notifications.models import Event
from casino.offboarding.account_closing import close_account
from casino.players.models import Player
from casino.room.models import Room
from tests.casino.accounting.api.calling import Api, problem
from tests.support.factories import make_player, make_staff


@pytest.fixture
def player(db):
    return make_player()


@pytest.fixture
def deposit(player):
    return {"player": player.pk, "amount": 100, "tender": "card"}


def test_each_write_goes_through_the_cashier(api, player, deposit):
    Room.change(chip_value="0.05")
    answers = [
        api.post("deposits/", deposit | {"reference": "TX 1"}),
        api.post("withdrawals/", deposit | {"amount": 30}),
        api.post("promotions/", {"player": player.pk, "amount": 9, "reason": "Welcome"}),
        api.post("adjustments/", {"player": player.pk, "amount": -4, "reason": "A slip"}),
        api.post("reversals/", {"receipt": 2, "reason": "The card was declined"}),
    ]
    assert {answer.status_code for answer in answers} == {201}
    receipts = [answer.json() for answer in answers]
    assert [(each["kind"], each["amount"], each["money"]) for each in receipts] == [
        ("sale", 100, "5.00"),
        ("redemption", -30, "-1.50"),
        ("promotion", 9, "0.45"),
        ("adjustment", -4, "-0.20"),
        ("reversal", 30, "1.50"),
    ]
    assert receipts == api.all("receipts/", player=player.pk)
    assert api.read(f"players/{player.pk}/")["wallet"] == 105
    assert LogEntry.objects.filter(player=player, after__api_key=receipts[0]["api_key"]).count() == 5


def test_a_large_adjustment_waits_for_someone_other_than_the_keys_maker(staff, player):
    api, body = Api(actor=staff), {"player": player.pk, "amount": 5000, "reason": "A misdeal"}
    asked = api.post("adjustments/", body, "k")
    assert (asked.status_code, asked.json()["status"], wallet_balance(player.pk)) == (202, "pending", 0)
    assert "own wallet" in problem(api.post("adjustments/", body | {"player": staff.pk}), 422, "refused")
    receipt = approvals.approve(approval_id=asked.json()["id"], actor=make_staff("floor"))
    assert api.read(f"approvals/{asked.json()['id']}/")["receipt"] == receipt.number
    assert (api.post("adjustments/", body, "k").content, wallet_balance(player.pk)) == (asked.content, 5000)


def test_a_refusal_names_its_cause_and_leaves_its_key_free(api, player, deposit):
    assert "Not enough chips" in problem(api.post("withdrawals/", deposit, "k"), 422, "refused")
    assert "no player 999999" in problem(api.post("deposits/", deposit | {"player": 999999}), 422, "refused")
    api.post("deposits/", deposit)
    Player.objects.update(excluded_until=timezone.now() + timedelta(1))
    assert "self-excluded" in problem(api.post("deposits/", deposit), 422, "refused")
    assert api.post("withdrawals/", deposit, "k").status_code == 201
    assert (Receipt.objects.count(), StoredResponse.objects.count(), Event.objects.count()) == (2, 2, 2)


def test_the_idempotency_key(api, player, deposit):
    problem(missing := api.post("deposits/", deposit, None), 400, "idempotency-key-missing")
    assert missing["Link"].startswith(f'<{reverse("api:docs")}>; rel="describedby"')
    for bad in ('"', '""', '"open', "é", "k" * 256):
        assert "Idempotency-Key" in problem(api.post("deposits/", deposit, bad), 400, "invalid-input")
    first, again = api.post("deposits/", deposit, "k"), api.post("deposits/", dict(reversed(deposit.items())), '"k"')
    assert (again.status_code, again.content, again["Idempotent-Replayed"]) == (201, first.content, "true")
    assert "Idempotent-Replayed" not in first
    problem(api.post("deposits/", deposit | {"reference": "Other"}, "k"), 422, "idempotency-key-reused")
    problem(api.post("withdrawals/", deposit, "k"), 422, "idempotency-key-reused")
    assert wallet_balance(player.pk) == 100


def test_a_retry_after_a_change_of_api_keys_is_not_paid_twice(api, player, deposit):
    api.post("deposits/", deposit, "payment-1")
    successor = Api()
    assert "Another API key" in problem(
        successor.post("deposits/", deposit, "payment-1"), 422, "idempotency-key-reused"
    )
    assert successor.post("deposits/", deposit | {"amount": 7}, "payment-1").status_code == 201
    assert wallet_balance(player.pk) == 107


def test_a_copy_that_arrives_meanwhile_is_told_to_wait(api, deposit, monkeypatch):
    create, meanwhile = StoredResponse.objects.create, []

    def slowly(**fields):
        meanwhile.append(api.post("deposits/", deposit, "k"))
        return create(**fields)

    monkeypatch.setattr(StoredResponse.objects, "create", slowly)
    assert api.post("deposits/", deposit, "k").status_code == 201
    problem(meanwhile[0], 409, "idempotency-key-in-use")


def test_the_effect_and_its_answer_commit_together(api, player, deposit, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(StoredResponse.objects, "create", lambda **fields: 1 / 0)
        api.post("deposits/", deposit, "k")
    assert (wallet_balance(player.pk), Event.objects.count()) == (0, 0)
    assert api.post("deposits/", deposit, "k").status_code == 201


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(({"amount": amount}, "amount:") for amount in (1.5, 100.0, "100", True, None, 0, -1, 10**9 + 1, 10**400, [])),
        ({"player": 2**70}, "player:"),
        ({"tender": "gold"}, "one of: cash"),
        ({"tender": {}}, "tender:"),
        *(({"reference": text}, "reference:") for text in (5, "x" * 201, "\0", "\ud800")),
        ({"amout": 5}, "amout: There is no such field"),
        ({"\ud800": 5}, "no such field"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_field_is_named(api, deposit, change, cause):
    assert cause in problem(api.post("deposits/", deposit | change), 400, "invalid-input")
    assert not Receipt.objects.exists()


def test_a_bad_body_is_named(api, deposit):
    for body, cause in [
        (b"", "not JSON"),
        (b"\xff{", "not JSON"),
        (b"[" * 10_000, "nested too deeply"),
        (b"9" * 10_000, "1000 digits"),
        (b"[]", "JSON object"),
        (b"{}", "player: This field is required"),
        (b'{"amount": 1, "amount": 100}', "amount: Give it once"),
        (b'{"amount": NaN}', "amount: Give a whole number"),
    ]:
        response = api.client.generic("POST", "/api/v1/deposits/", body, CONTENT_TYPE="application/json")
        assert cause in problem(response, 400, "invalid-input")
    assert "16,384" in problem(api.post("deposits/", deposit | {"reference": "x" * 20_000}), 413, "too-large")
    problem(api.client.post("/api/v1/deposits/", deposit), 415, "unsupported-media-type")
    assert "amount: There is no such" in problem(api.post("deposits/?amount=5", deposit), 400, "invalid-input")


def test_a_new_player_chooses_a_password_by_link(api):
    made = api.post("players/", {"username": "Ann"}, None)
    assert (made.status_code, [made.json()]) == (201, api.all("players/", username="ANN"))
    assert [player.pk for player in first_passwords.without_password()] == [made.json()["id"]]
    assert "taken" in problem(api.post("players/", {"username": "ann"}), 422, "refused")
    assert "username:" in problem(api.post("players/", {"username": "=1+1"}), 400, "invalid-input")


def test_nothing_kept_for_a_repeat_tells_who_a_closed_account_was(api, staff):
    details = {"username": "zelda", "name": "Zelda Quill", "email": "zq@example.org"}
    made = api.post("players/", details, "zelda").json()
    assert api.post("players/", details, "zelda").json() == made
    move = {"player": made["id"], "amount": 5, "tender": "card", "reference": "Zelda Quill, zq@example.org"}
    assert [api.post(path, move, f"zelda/{path}").status_code for path in ("deposits/", "withdrawals/")] == [201] * 2
    close_account(player_id=made["id"], actor=staff)
    repeats = [api.post("players/", details, "zelda").text, api.post("deposits/", move, "zelda/deposits/").text]
    kept = str([*StoredResponse.objects.values(), *Event.objects.values(), *repeats, api.all("receipts/")]).lower()
    assert not [word for word in ("zelda", "quill", "zq@") if word in kept]
