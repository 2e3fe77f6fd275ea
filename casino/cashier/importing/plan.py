"""What importing a file would do, and what is wrong with it, row by row."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from django.core.exceptions import ValidationError

from casino.ledger.models import Entry, Line
from casino.players.models import Player
from casino.room.errors import Refused
from casino.room.models import Room
from casino.room.progress import progress

from ..models import Import
from . import amounts, sheets

TOTALS = {"TOTAL", "TOTALS", "SUBTOTAL", "SUM"}


class Newcomer(NamedTuple):
    row: int
    username: str
    email: str
    name: str
    balance: int


@dataclass
class Plan:
    new: list[Newcomer] = field(default_factory=list)
    known: int = 0  # already in the room, and left as they are
    errors: list[tuple[int, str]] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # columns
    digest: str = ""  # of what the rows say, however they were saved

    @property
    def chips(self) -> int:
        return sum(each.balance for each in self.new)


def make(file: IO[bytes]) -> Plan:
    """Changes nothing. Raises Refused for a file that cannot be read at all."""
    sheet, room, plan = sheets.read(file), Room.current(), Plan()
    columns = _columns(sheet, plan)
    listed: dict[str, Newcomer] = {}
    for number, cells in progress(sheet.rows, "Checking rows"):
        if not any(map(_text, cells)) or list(map(_text, cells[: len(sheet.header)])) == sheet.header:
            continue
        try:
            _check_width(sheet, cells, columns)
            values = {name: cells[index] for name, index in columns.items() if index < len(cells)}
            newcomer = _newcomer(number, values, room, sheet.delimiter)
            if (first := listed.setdefault(newcomer.username.upper(), newcomer)) is not newcomer:
                raise Refused(f"The username “{newcomer.username}” is also in row {first.row}.")
        except Refused as refusal:
            plan.errors.append((number, str(refusal)))
    if not listed and not plan.errors:
        raise Refused("The file has a header, but no players under it.")
    plan.digest = hashlib.sha256(repr(sorted(each[1:] for each in listed.values())).encode()).hexdigest()
    _compare_with_room(plan, listed)
    plan.errors.sort()
    return plan


def _columns(sheet: sheets.Sheet, plan: Plan) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, heading in enumerate(sheet.header):
        if not (name := sheets.column_of(heading)):
            plan.ignored += [heading[:40]] if heading else []
        elif columns.setdefault(name, index) != index:
            raise Refused(f"Two columns give the {name}. Keep one.")
    if plan.ignored and "balance" not in columns:
        raise Refused(
            f"There is no “balance” column, and these are not known: {', '.join(plan.ignored[:10])}. "
            "If one holds the balances, name it “balance”. If not, delete them."
        )
    return columns


def _check_width(sheet: sheets.Sheet, cells: list[Any], columns: dict[str, int]) -> None:
    """An unquoted 1,500 becomes two cells, and the first of them is a fine amount."""
    after = columns.get("balance", len(cells)) + 1
    spills = len(cells) > len(sheet.header) and after < len(cells) and re.fullmatch("[0-9.]{2,}", _text(cells[after]))
    last = max(index for index, cell in enumerate(cells) if _text(cell))
    if spills or last >= len(sheet.header) or (last > max(columns.values()) and not sheet.header[last]):
        quotes = f" A value that holds “{sheet.delimiter}” needs quotation marks round it." * (sheet.delimiter in ",;")
        raise Refused(f"It has a value in a column without a heading.{quotes if sheet.delimiter else ''}")


def _newcomer(number: int, values: dict[str, Any], room: Room, delimiter: str) -> Newcomer:
    username, email, name = (_detail(column, values.get(column)) for column in ("username", "email", "name"))
    balance = amounts.chips_in(values.get("balance"), room=room, delimiter=delimiter)
    if not username:
        raise Refused("It has no username.")
    if username.upper() in TOTALS and not (email or name):
        raise Refused("It looks like a total, not a player. Delete the row.")
    if name and (name.startswith("#") or not any(map(str.isalpha, name))):
        raise Refused(f"The name “{name}” is not a name. Check that the row's values are under the right headings.")
    return Newcomer(number, username, email, name, balance)


def _detail(column: str, cell: object) -> str:
    text = _text(cell)
    if text == sheets.UNCALCULATED or not isinstance(cell, str | int | float | None) or isinstance(cell, bool):
        raise Refused(f"The {column} is {text if isinstance(cell, str) else 'a date or a truth value'}, not text.")
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise Refused(f"The {column} has a control character in it.")
    try:
        Player._meta.get_field(column).run_validators(text)  # type: ignore[union-attr]
    except ValidationError as error:
        raise Refused(f"The {column} “{text[:40]}” cannot be used. {error.messages[0]}") from None
    return text


def _text(cell: object) -> str:
    """Without the spaces and invisible marks that come along when text is pasted."""
    if cell is None:
        return ""
    return " ".join(unicodedata.normalize("NFC", str(cell)).split()).strip("\u200b\u200e\u200f\ufeff ")


def _compare_with_room(plan: Plan, listed: dict[str, Newcomer]) -> None:
    """Nobody who is already here is changed, and no balance is dropped in silence."""
    if Import.objects.filter(digest=plan.digest).exists():  # even if some have since closed their accounts
        plan.known = len(listed)
        return
    ids = {username.upper(): pk for username, pk in Player.objects.values_list("username", "pk")}
    lines = Line.objects.filter(entry__receipt__kind=Entry.Kind.OPENING, amount__gt=0)
    opened = dict(lines.values_list("account__player", "amount"))
    for key, each in listed.items():
        if key not in ids:
            plan.new.append(each)
        elif each.balance == (before := opened.get(ids[key], 0)):
            plan.known += 1
        else:
            how = f"was imported with {before:,} chips" if before else "already has an account"
            advice = "Delete the row, and have the cashier adjust their wallet if it is the same person."
            plan.errors.append((each.row, f"“{each.username}” {how}, so cannot open with {each.balance:,}. {advice}"))
