"""The API's responses. Every field is named here, so a new column, or a card, never slips out."""

from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, ChoiceField, DateField, DateTimeField, IntegerField

from casino.accounting import cents
from casino.cashier.models import Approval, CashOut, Receipt, Shift
from casino.cashier.settling.models import Due, Position, Settlement
from casino.ledger.models import Account, ClosedDay, Entry, Line
from casino.players.mentions import numbered
from casino.players.models import Player
from casino.room.models import Room
from tables.models import Table
from tables.schedule.models import ScheduledGame
from tables.tournaments.models import Payout, Season, SeasonPayment, Tournament, TournamentEntry


@extend_schema_field({"type": "string", "format": "decimal", "pattern": r"^-?[0-9]+\.[0-9]{2}$", "example": "12.50"})
class Money(CharField):
    pass


class MoneyValue(Money):
    """The money value of a number of chips."""

    def to_representation(self, value: Any) -> str:
        return str(self.context["room"].money(value))


class TypedText(CharField):
    """What a person typed. It is blank once the account that it is about has been closed."""

    def to_representation(self, value: str) -> str:
        return numbered(value)


class Output(serializers.ModelSerializer[Any]):
    chips: tuple[str, ...] = ()  # the fields that are followed by their money value

    def get_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, field in super().get_fields().items():
            fields[name], field.required, field.read_only = field, True, False
            if name in self.chips:
                worth = MoneyValue(source=field.source or name, allow_null=field.allow_null)
                fields["money" if name == "amount" else f"{name}_money"] = worth
        return fields

    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        """Without the rules for input, which an answer does not promise."""
        field_class, options = super().build_standard_field(field_name, model_field)
        return field_class, {name: options[name] for name in options.keys() & {"allow_null", "allow_blank", "choices"}}


class RoomSerializer(Output):
    chip_value = Money()
    time_zone = CharField()
    day_ends_hour = IntegerField()
    open_day = DateField(allow_null=True, help_text="The gaming day that new entries join.")
    last_number = IntegerField(help_text="Of the journal's latest entry.")
    chips = ("approval_threshold",)

    class Meta:
        model = Room
        fields = [
            *("name", "currency", "chip_value", "time_zone", "day_ends_hour", "two_person", "approval_threshold"),
            *("open_day", "last_number"),
        ]


class PlayerSerializer(Output):
    email = CharField(allow_blank=True)
    joined_at = DateTimeField(source="date_joined")
    wallet = IntegerField()
    held = IntegerField(help_text="Of the wallet: what requests that wait for approval would take.")
    chips = ("wallet", "held")

    class Meta:
        model = Player
        fields = ["id", "username", "name", "email", "status", "is_bot", "joined_at", "wallet", "held"]


class AccountSerializer(Output):
    balance = IntegerField(
        source="balance_then", help_text="Positive is a credit balance: chips held. The cage is negative."
    )
    chips = ("balance",)

    class Meta:
        model = Account
        fields = ["id", "code", "kind", "player", "balance"]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        odd, value = self.context["cents"], self.context["room"].chip_value
        exact = cents.worth(instance.kind, instance.balance_then, odd, value)
        return super().to_representation(instance) | {"balance_money": str(exact)}


class LineSerializer(serializers.Serializer[Any]):
    account = CharField(help_text="Its code.")
    account_kind = ChoiceField(Account.Kind.choices)
    player = IntegerField(allow_null=True)
    purpose = ChoiceField(Line.Purpose.choices)
    amount = IntegerField(help_text="Positive is a credit, and negative a debit.")
    money = Money()
    balance = IntegerField(help_text="The account's, after this line.")
    balance_money = Money()


class EntrySerializer(serializers.Serializer[Any]):
    number = IntegerField(help_text="Its place in the journal: from 1, with no gaps.")
    key = CharField()
    kind = ChoiceField(Entry.Kind.choices)
    posted_at = DateTimeField()
    day = DateField(help_text="Its gaming day.")
    actor = IntegerField(allow_null=True, help_text="The id of the person who posted it.")
    memo = CharField(allow_blank=True)
    lines = LineSerializer(many=True, help_text="Their amounts add up to zero.")


class StatementLineSerializer(Output):
    entry_number = IntegerField(source="entry.position.number", allow_null=True, help_text="Null in its first second.")
    entry_key = CharField(source="entry_id")
    kind = ChoiceField(Entry.Kind.choices, source="entry.kind")
    posted_at = DateTimeField(source="entry.posted_at")
    memo = CharField(source="entry.memo", allow_blank=True)
    cash_out = ChoiceField(
        CashOut.Status.choices, allow_null=True, help_text="How the cash-out that this line asked for stands now."
    )
    chips = ("amount", "balance")

    class Meta:
        model = Line
        fields = ["entry_number", "entry_key", "kind", "posted_at", "memo", "purpose", "amount", "balance", "cash_out"]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown, kind, entry = super().to_representation(instance), instance.account.kind, instance.entry
        if kind in cents.SIGNS:
            after = self._running.balance(kind, instance.balance, entry.pk)
            before = self._running.balance(kind, instance.balance - instance.amount, entry.pk - 1)
            shown |= {"money": str(after - before), "balance_money": str(after)}
        return shown

    @cached_property
    def _running(self) -> cents.Running:
        return cents.Running(self.context["room"].chip_value)


class GamingDaySerializer(Output):
    entry_count = IntegerField()
    hash = CharField(source="closing.hash", help_text="SHA-256 over its entries and `previous_hash`.")
    previous_hash = CharField(source="closing.previous")

    class Meta:
        model = ClosedDay
        fields = [
            *("date", "starts_at", "ends_at", "closed_at", "time_zone", "first_number", "last_number"),
            *("entry_count", "hash", "previous_hash"),
        ]


CORRECTS = ("corrects_receipt", "corrects_table", "corrects_hand")


class ReceiptSerializer(Output):
    entry_key = CharField(source="entry.key")
    amount = IntegerField(source="chips", help_text="What the player gained: negative if they gave chips up.")
    money = Money()
    reference = TypedText(allow_blank=True)
    reason = TypedText(allow_blank=True)
    api_key = IntegerField(source="api_key_id", allow_null=True)

    class Meta:
        model = Receipt
        fields = [
            *("number", "entry_key", "kind", "at", "player", "amount", "money", "tender", "reference", "reason"),
            *("shift", "cashier", "api_key", "approver", "reverses", "two_person", *CORRECTS),
        ]


class ApprovalSerializer(Output):
    amount = IntegerField(source="chips")
    reason = TypedText(allow_blank=True)
    answer = TypedText(allow_blank=True)
    api_key = IntegerField(source="api_key_id", allow_null=True)
    cash = Money(allow_null=True, help_text="Of a request about a shift's drawer, which has no player.")
    chips = ("amount",)

    class Meta:
        model = Approval
        fields = [
            *("id", "kind", "status", "player", "amount", "reason", "reverses", "requester", "api_key"),
            *("requested_at", "decider", "decided_at", "answer", "receipt", "shift", "cash", *CORRECTS),
        ]


class ShiftSerializer(Output):
    opening_float = Money(source="corrected_float")
    expected = Money(allow_null=True, help_text="The cash that the drawer should have held. Null until it has closed.")
    counted = Money(allow_null=True)
    over_short = Money(allow_null=True, help_text="Positive is over.")
    undone_by = IntegerField(allow_null=True, help_text="The receipt that undid a wrong over or short.")

    class Meta:
        model = Shift
        fields = [
            *("id", "cashier", "status", "opened_at", "closed_at", "opening_float", "expected", "counted"),
            *("over_short", "undone_by", "two_person"),
        ]


class MarkerSerializer(Output):
    player = IntegerField(source="pk")
    account = IntegerField(help_text="The id of its account, whose statement has each draw and payment.")
    owed = IntegerField()
    credit_limit = IntegerField(help_text="The player's own, or else everyone's.")
    chips = ("owed", "credit_limit")

    class Meta:
        model = Player
        fields = ["player", "account", "owed", "credit_limit"]


class SettlementSerializer(Output):
    room_share = IntegerField(help_text="What the room collects in all. It is negative if the room pays.")
    is_latest = BooleanField(help_text="Only the latest can be paid. It takes over what the others left unpaid.")
    chips = ("room_share",)

    class Meta:
        model = Settlement
        fields = ["id", "cut_off", "method", "made_at", "maker", "room_share", "is_latest"]


class PositionSerializer(Output):
    amount = IntegerField(source="chips", help_text="What they were owed. It is negative if they owed.")
    chips = ("amount", "wallet", "marker", "on_tables", "in_tournaments", "held")

    class Meta:
        model = Position
        fields = ["id", "player", "amount", "wallet", "marker", "on_tables", "in_tournaments", "held"]


class SettlementPaymentSerializer(Output):
    amount = IntegerField(source="chips")
    paid = IntegerField(help_text="So far, without payments that were reversed.")
    receipts = serializers.ListField(child=IntegerField(), source="receipt_numbers")
    chips = ("amount", "paid")

    class Meta:
        model = Due
        fields = ["id", "payer", "payee", "amount", "paid", "receipts"]


class DropSerializer(serializers.Serializer[Any]):
    players = IntegerField(help_text="This step applies with at least so many dealt in.")
    chips = IntegerField()


class TableSerializer(Output):
    kind = ChoiceField(Table.Kind.choices, help_text="Only a cash table's chips have a money value.")
    drops = serializers.SerializerMethodField(help_text="A flat fee in place of a rake. It is booked as rake.")
    chips = ("ante", "min_bet", "big_bet", "min_buy_in", "max_buy_in", "rake_cap", "drop_before_draw")

    class Meta:
        model = Table
        fields = [
            *("id", "name", "kind", "game", "status", "seats", "ante", "min_bet", "min_buy_in", "max_buy_in"),
            *("rake_basis_points", "rake_cap", "limit", "big_bet", "drops", "drop_before_draw", "private"),
        ]

    @extend_schema_field(DropSerializer(many=True))
    def get_drops(self, table: Table) -> list[dict[str, int]]:
        return [{"players": players, "chips": chips} for players, chips in table.drops]

    def to_representation(self, instance: Table) -> dict[str, Any]:
        off_book = {} if instance.kind == Table.Kind.CASH else {f"{name}_money": None for name in self.chips}
        return super().to_representation(instance) | off_book

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {f"{name}_money": MoneyValue(source=name, allow_null=True) for name in self.chips}


class HandPlayerSerializer(serializers.Serializer[Any]):
    player = IntegerField()
    ante = IntegerField()
    ante_money = Money()
    net = IntegerField(help_text="What they won, less all that they put in.")
    net_money = Money()


class HandSerializer(serializers.Serializer[Any]):
    table = IntegerField()
    number = IntegerField()
    ended_at = DateTimeField()
    entry_key = CharField()
    pot = IntegerField()
    pot_money = Money()
    antes = IntegerField()
    antes_money = Money()
    rake = IntegerField()
    rake_money = Money()
    players = HandPlayerSerializer(many=True)


class ScheduledGameSerializer(Output):
    name = CharField(source="series")
    kind = CharField(source="series.kind")

    class Meta:
        model = ScheduledGame
        fields = ["id", "series", "name", "kind", "status", "starts_at", "closes_at", "tables", "tournament"]

    def to_representation(self, instance: ScheduledGame) -> dict[str, Any]:
        instance.follow_tournament()
        return super().to_representation(instance)


class TournamentSerializer(Output):
    pool = IntegerField(
        help_text="What the players paid in, less or plus a season's part, or the guarantee if that is more."
    )
    registration_open = BooleanField()
    chips = ("buy_in", "fee", "guarantee", "rebuy_price", "add_on_price", "collected", "pool", "bounty", "to_fund")

    class Meta:
        model = Tournament
        fields = [
            *("id", "name", "game", "limit", "status", "registration_open", "starts_at", "started_at", "ended_at"),
            *("entry_count", "buy_in", "fee", "guarantee", "rebuy_price", "add_on_price", "collected", "pool"),
            *("bounty", "season", "to_fund", "final_of", "private"),
        ]


class EntrantSerializer(Output):
    chips = ("prize",)

    class Meta:
        model = TournamentEntry
        fields = ["id", "player", "status", "entered_at", "rebuys", "added_on", "place", "prize"]


class PayoutSerializer(Output):
    tournament = IntegerField(source="entry.tournament_id")
    player = IntegerField(source="entry.player_id")
    place = IntegerField(source="entry.place", allow_null=True)
    entry_key = CharField(source="key", help_text="Its entry is in the journal once it is paid.")
    chips = ("amount", "fee")

    class Meta:
        model = Payout
        fields = ["id", "kind", "tournament", "player", "place", "amount", "fee", "due_at", "paid_at", "entry_key"]
        fields += ["bounty_of"]


class SeasonSerializer(Output):
    chips = ("to_fund",)

    class Meta:
        model = Season
        fields = ["id", "name", "status", "created_at", "ended_at", "to_fund", "fund_use"]


class SeasonPaymentSerializer(Output):
    entry_key = CharField(source="key")
    chips = ("amount",)

    class Meta:
        model = SeasonPayment
        fields = ["id", "player", "rank", "amount", "entry_key"]
