"""Reading an opening balance. What could mean two amounts is refused."""

import re

from casino.ledger.services import MAX_AMOUNT
from casino.room.errors import Refused
from casino.room.models import Room

from .sheets import UNCALCULATED, Money

SYMBOLS = {"USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "EUR": "€", "GBP": "£"}
NUMBER = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<group>[,.'\u2019\s])[0-9]{3}(?:(?P=group)[0-9]{3}){0,3}|[0-9]{1,15})"
    r"(?:(?!(?P=group))[.,](?P<fraction>[0-9]{1,15}))?"
)


def chips_in(cell: object, *, room: Room, delimiter: str) -> int:
    """A file of semicolons comes from where the comma is the decimal mark."""
    is_money = isinstance(cell, Money)
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if cell is None else re.sub(r"\d", lambda digit: str(int(digit[0])), str(cell).strip())  # of any script
    shown = f"The balance “{text[:30]}”"
    if cell == UNCALCULATED:
        raise Refused(f"The balance is {UNCALCULATED}. Open the workbook and save it again.")
    if not text:
        return 0
    bare = text.removeprefix(room.currency).removesuffix(room.currency).strip()
    bare = bare.strip(SYMBOLS.get(room.currency, "")).strip()
    if (is_money or bare != text) and room.chip_value != 1:
        raise Refused(f"{shown} is money. Give it in chips, of {room.chip_value} {room.currency} each.")
    if re.match(r"[-\u2212(].*[0-9]|.*[0-9]-$", bare[:30]):
        raise Refused(f"{shown} is negative. A wallet cannot be overdrawn.")
    if not (number := NUMBER.fullmatch(bare)):
        raise Refused(f"{shown} is not a plain number of chips, such as 1500.")
    if isinstance(cell, float) or int(number["fraction"] or 0):
        raise Refused(f"{shown} is not a whole number of chips.")
    thousands = re.fullmatch(r"[1-9][0-9]{0,2}([.,])[0-9]{3}", bare)
    half_grouped = number["fraction"] == "000" and not number["group"]
    if half_grouped or (thousands and (thousands[1] == "." or delimiter == ";")):
        raise Refused(f"{shown} could be thousands or decimals. Write it with digits only.")
    if (chips := int(re.sub(r"\D", "", number["whole"]))) > MAX_AMOUNT:
        raise Refused(f"{shown} is over the limit of {MAX_AMOUNT:,} chips.")
    return chips
