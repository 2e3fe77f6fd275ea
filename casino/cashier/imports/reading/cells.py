"""What a file is read into, whichever kind it is."""

import unicodedata
from typing import NamedTuple

MAX_CELLS = 1_200_000
UNCALCULATED = "a formula with no saved result"


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[object]  # without the empty ones at the end
    width: int = 0  # with them, in a CSV file
    hidden: bool = False


class ListedPlayer(NamedTuple):
    row: int
    username: str
    email: str
    name: str
    balance: int


class CurrencyCell(float):
    """A number that the workbook shows with a currency."""


class ColumnSum(float):
    """The result of a formula over other rows of its own column."""


def text_of(cell: object) -> str:
    """Without the spaces and invisible marks that come along when text is pasted."""
    if cell is None:
        return ""
    return " ".join(unicodedata.normalize("NFC", str(cell)).split()).strip("\u200b\u200e\u200f\ufeff ")
