"""The API's request bodies and parameters. Nothing is coerced, ignored or guessed."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Annotated, Any

import msgspec
from django.http import HttpRequest
from rest_framework import serializers

from casino.cashier.models import Tender
from casino.cashier.services.checks import MAX_TEXT
from casino.core import plain_text
from casino.core.errors import Invalid
from casino.core.http.api_problems import Problem
from casino.ledger.services import MAX_AMOUNT
from casino.players.models import USERNAME_VALIDATORS

MAX_BODY = 16 * 1024
MAX_DIGITS = 1000  # a shorter number that is too large is refused by its field
MAX_ID = 10**18 - 1
# Times are clamped to this range. No entry lies outside it, and converting a time beyond it could overflow.
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class WholeNumber(serializers.IntegerField):
    """A whole number in a JSON body."""

    def __init__(self, least: int = 1, most: int = MAX_ID, **options: Any) -> None:
        super().__init__(min_value=least, max_value=most, **options)

    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            raise serializers.ValidationError("Give a whole number, with no point or quotes.")
        return data


class QueryNumber(WholeNumber):
    """A whole number in a query string."""

    def to_internal_value(self, data: Any) -> int:
        if not re.fullmatch(r"[0-9]{1,30}", data):
            raise serializers.ValidationError("Give a whole number, in digits only.")
        return int(data)


class Text(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("Give a string.")
        if not plain_text.is_plain(data):
            raise serializers.ValidationError(plain_text.NOT_PLAIN)
        return data


class OneOf(serializers.ChoiceField):
    def __init__(self, choices: Sequence[str], **options: Any) -> None:
        super().__init__(choices, error_messages={"invalid_choice": f"Give one of: {', '.join(choices)}."}, **options)


class Boolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if data not in ("true", "false"):
            raise serializers.ValidationError("Give true or false.")
        return bool(data == "true")


class Flag(serializers.BooleanField):
    """True or false in a JSON body."""

    def to_internal_value(self, data: Any) -> bool:
        if type(data) is not bool:
            raise serializers.ValidationError("Give true or false, with no quotes.")
        return data


class Day(serializers.DateField):
    def to_internal_value(self, value: Any) -> date:
        try:
            return msgspec.convert(value, date)
        except msgspec.ValidationError:
            raise serializers.ValidationError("Give a real date, like 2027-01-31.") from None


class Moment(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        try:
            at: datetime = msgspec.convert(value, Annotated[datetime, msgspec.Meta(tz=True)])
        except msgspec.ValidationError:
            message = "Give a real time with its offset, like 2027-01-31T18:00:00Z. In an address, write + as %2B."
            raise serializers.ValidationError(message) from None
        return min(max(at, EARLIEST), LATEST).astimezone(UTC)


class Input(serializers.Serializer[Any]):
    @classmethod
    def read(cls, data: dict[str, Any]) -> dict[str, Any]:
        form = cls(data=data)
        known = f"There is no such field. These exist: {', '.join(form.fields)}."
        unknown = {name: [known] for name in data if name not in form.fields}
        if not form.is_valid() or unknown:
            raise Invalid(unknown | form.errors)
        return dict(form.validated_data)


class NewPlayer(Input):
    username = Text(max_length=16, validators=USERNAME_VALIDATORS)
    name = Text(max_length=100, required=False, allow_blank=True)
    email = serializers.EmailField(max_length=254, required=False)


class Exchange(Input):
    player = WholeNumber()
    amount = WholeNumber(1, MAX_AMOUNT, help_text="In chips.")
    tender = OneOf(Tender.values)
    reference = Text(max_length=MAX_TEXT, required=False, allow_blank=True, help_text="Such as the payment's number.")


class Withdrawal(Exchange):
    pay_marker = Flag(
        required=False,
        help_text="Lets the player's marker take its part first. Then pay out the receipt's `money`, "
        "and nothing if its `kind` is `repayment`. Without this, a player who owes is refused.",
    )


class WithReason(Input):
    reason = Text(max_length=MAX_TEXT)


class Promotion(WithReason):
    player = WholeNumber()
    amount = WholeNumber(1, MAX_AMOUNT, help_text="In chips.")


class Adjustment(Promotion):
    amount = WholeNumber(-MAX_AMOUNT, MAX_AMOUNT, help_text="In chips. A negative amount takes them away.")
    receipt = WholeNumber(required=False, help_text="The number of the receipt that it corrects.")
    table = WholeNumber(required=False, help_text="With `hand`, in place of `receipt`.")
    hand = WholeNumber(required=False, help_text="The number, at `table`, of the hand that it corrects.")


class Reversal(WithReason):
    receipt = WholeNumber(help_text="The number of the receipt to undo.")


def body_of(request: HttpRequest) -> dict[str, Any]:
    """The framework's parser has no limit of size, and takes a chunked body for an empty one."""
    if request.content_type != "application/json":
        raise Problem("unsupported-media-type", "Send the header `Content-Type: application/json`.")
    if len(raw := request.read(MAX_BODY + 1)) > MAX_BODY:
        raise Problem("too-large", f"A body may have {MAX_BODY:,} bytes at most.")
    try:
        body = json.loads(raw, object_pairs_hook=_without_repeats, parse_int=_short_number)
    except RecursionError:
        raise Problem("invalid-input", "The body is nested too deeply. No field holds an array or an object.") from None
    except ValueError as error:
        raise Problem("invalid-input", f"The body is not JSON: {error}.") from None
    if not isinstance(body, dict):
        raise Problem("invalid-input", "The body must be a JSON object.")
    return body


def _short_number(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise Problem("invalid-input", f"A number may have {MAX_DIGITS} digits at most.")
    return int(digits)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [name for name, times in Counter(name for name, _ in pairs).items() if times > 1]:
        raise Invalid(dict.fromkeys(repeated, "Give it once."))
    return dict(pairs)
