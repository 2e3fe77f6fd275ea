"""Reading an opening balance. What could mean two amounts is refused."""

import re
from decimal import Decimal

from casino.core import formats
from casino.core.errors import Refused
from casino.ledger.services import MAX_AMOUNT
from casino.room.models import Room

from .cells import UNCALCULATED, CurrencyCell
from .headings import SIGNS, is_own

NUMBER = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<group>[,.'\u2019\s])[0-9]{3}(?:(?P=group)[0-9]{3}){0,3}|[0-9]{1,15})"
    r"(?:(?!(?P=group))[.,](?P<fraction>[0-9]{1,20}))?"
)
SCIENTIFIC = re.compile(r"[0-9]{1,3}(?:[.,](?P<fraction>[0-9]{1,20}))?[Ee](?P<power>[-+]?[0-9]{1,3})")
DASHES = ("-", "\u2013", "\u2014")  # how the accounting format shows zero
NOISE = Decimal("1e-6")  # what binary arithmetic leaves, as in 19.99 * 100


def chips_in(cell: object, *, room: Room, delimiter: str) -> int:
    """Parses a balance. In a semicolon-delimited file, the comma is the decimal mark."""
    text = "" if cell is None else re.sub(r"\d", lambda digit: str(int(digit[0])), str(cell).strip()[:100])
    if isinstance(cell, float):
        text = text.removesuffix(".0")
    shown = f"The balance “{text[:30]}”"
    if cell == UNCALCULATED:
        raise Refused(f"The balance is {UNCALCULATED}. Open the workbook and save it again.")
    bare = text.removeprefix(room.currency).removesuffix(room.currency).strip()
    bare = bare.strip(SIGNS.get(room.currency, "")).strip()
    if not text or bare in DASHES or (isinstance(cell, float) and abs(cell) < NOISE):
        return 0
    if isinstance(cell, CurrencyCell) or bare != text:
        check_money(shown, room.currency, room)
    if re.match(r"[-\u2212(].*[0-9]|.*[0-9]-$", bare):
        raise Refused(f"{shown} is negative. A wallet cannot be overdrawn.")
    if SCIENTIFIC.fullmatch(bare):
        amount = Decimal(bare.replace(",", "."))
    elif not (number := NUMBER.fullmatch(bare)):
        raise Refused(f"{shown} is not a plain number of chips, such as 1500.")
    elif isinstance(cell, float):
        amount = Decimal(cell)
    elif _is_ambiguous(number, delimiter):
        raise Refused(f"{shown} could be thousands or decimals. Write it with digits only.")
    else:
        amount = Decimal(re.sub(r"\D", "", number["whole"]) + f".{number['fraction'] or 0}")
    if abs(amount - (chips := round(amount))) >= NOISE:
        raise Refused(f"{shown} is not a whole number of chips.")
    if chips > MAX_AMOUNT:
        raise Refused(f"{shown} is over the limit of {formats.number(MAX_AMOUNT)} chips.")
    return chips


def check_money(what: str, money: str, room: Room) -> None:
    """Money counts as chips only if it is the room's, and a chip is worth one."""
    if room.chip_value != 1 or not is_own(money, room.currency):
        raise Refused(f"{what} is money. Give balances in chips, of {room.chip_value} {room.currency} each.")


def may_be_rounded(cell: object) -> bool:
    """A spreadsheet saves 12,345 as 1.23E+04 if that is how it shows it."""
    found = SCIENTIFIC.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return bool(found and len(found["fraction"] or "") < int(found["power"]))


def _is_ambiguous(number: re.Match[str], delimiter: str) -> bool:
    thousands = re.fullmatch(r"[1-9][0-9]{0,2}([.,])[0-9]{3}", number[0])
    half_grouped = number["fraction"] == "000" and not number["group"]
    return half_grouped or bool(thousands and (thousands[1] == "." or delimiter == ";"))
