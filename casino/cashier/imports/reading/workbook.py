"""The rows of an xlsx workbook.

openpyxl builds an object for every style, range and empty cell, even in its read-only mode, so that a few kilobytes
can take gigabytes, and that mode gives a formula or its result but not both, nor whether a row is hidden. This reads
only values, their number formats and their formulas.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.utils.escape import unescape

from casino.core import formats

from .cells import MAX_CELLS, UNCALCULATED, ColumnSum, CurrencyCell, SheetRow
from .xlsx_archive import Archive, Tag, too_large

MAX_SHEETS, MAX_COLUMNS, MAX_STRINGS, MAX_CHARACTERS = 20, 64, 600_000, 20_000_000
EXCEL_COLUMNS, EXCEL_FORMAT, EXCEL_FORMULA = 16_384, 255, 8192
TRUE = ("1", "true")

# What a number format prints beside the digits: [$kr-414], "CHF", \k or a bare sign. [$-409] names only a locale.
LITERAL = re.compile(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|"([^"]*)"|[_*].|\\(.)|([$¢-¥\u20a0-\u20cf])')
NOT_MONEY = re.compile(r"chips?|points?|pts?|[\s()+\-\u2013\u2014.,'\u2019]", re.IGNORECASE)
REFERENCE = re.compile(r"(?<![\w!:])([A-Z]{1,3})([0-9]*)(?::([A-Z]{1,3})([0-9]*))?(?![\w(!])")
TABLE_TOTAL = re.compile(r"(SUM\(|SUBTOTAL\([0-9]+,)\w*\[[^\[\]@#]+\]\)")


class Workbook:
    def __init__(self, content: bytes) -> None:
        self.archive = Archive(content)
        self.characters = 0
        book = dict(self._related("").values())["officeDocument"]
        related = self._related(book)
        parts = dict(related.values())
        sheets = list(islice(self.archive.attributes(book, "sheet"), MAX_SHEETS + 1))
        if len(sheets) > MAX_SHEETS:
            raise too_large(f"has over {MAX_SHEETS} sheets")
        self.sheets = {
            sheet["name"][:40] + " (hidden)" * (sheet.get("state", "visible") != "visible"): related[key][1]
            for sheet in sheets
            for name, key in sheet.items()
            if name.endswith(":id") and key in related and related[key][0] == "worksheet"
        }
        self.is_stale = any(each.get("fullCalcOnLoad") in TRUE for each in self.archive.attributes(book, "calcPr"))
        self.formats = self._formats(parts["styles"]) if "styles" in parts else {}
        self.strings = self._strings(parts["sharedStrings"]) if "sharedStrings" in parts else []

    def rows(self, title: str) -> Iterator[SheetRow]:
        self.archive.limit(self.sheets[title], "c", MAX_CELLS, "cells in one sheet")
        row, column = SheetRow(0, []), 0
        text: str | None = None  # until the cell gives a value
        cell: dict[str, str] = {}
        formula: dict[str, str] | None = None
        sums: dict[str | None, bool] = {}  # a formula that was filled across is written only in its first cell
        for name, attributes, before in self._tags(self.sheets[title]):
            if attributes is None:
                if name in ("v", "t"):
                    text = (text or "") + self._counted(before)
                elif name == "c" and (text or formula is not None) and column <= MAX_COLUMNS:
                    value = self._value(cell, text, formula is not None)
                    if formula is not None and sums.get(formula.get("si")) and isinstance(value, int | float):
                        value = ColumnSum(value)
                    row.cells.extend([None] * (column - len(row.cells)))
                    row.cells[column - 1] = value
                    self.archive.count_value()
                elif name == "f" and formula is not None and before:
                    sums[formula.get("si")] = _sums_column(self._counted(before), column, row.number)
                elif name == "row":
                    yield row
                elif name == "sheetData":
                    return
            elif name == "c":
                cell, text, formula = attributes, None, None
                column = column_index_from_string(cell["r"].rstrip("0123456789")) if "r" in cell else column + 1
                if column > EXCEL_COLUMNS:
                    raise too_large(f"has over {formats.number(EXCEL_COLUMNS)} cells in row {row.number}")
            elif name == "f":
                formula = attributes
            elif name == "row":
                number = int(float(attributes.get("r", row.number + 1)))
                row, column = SheetRow(number, [], hidden=attributes.get("hidden") in TRUE), 0

    def _value(self, cell: dict[str, str], text: str | None, is_formula: bool) -> object:
        kind = cell.get("t", "n")
        # A program that writes formulas without working them out saves no result, an empty one or 0.
        if text is None or (not text and kind != "str") or (is_formula and self.is_stale and text == "0"):
            return UNCALCULATED
        match kind:
            case "n":
                return _as_shown(float(text), self.formats.get(int(cell.get("s") or 0), "General"))
            case "s":
                return self._counted(self.strings[int(text)])
            case "b":
                return text in TRUE
            case "d":
                return from_ISO8601(text)
        return _unescaped(text)

    def _counted(self, text: str) -> str:
        self.characters += len(text)
        if self.characters > MAX_CHARACTERS:
            raise too_large(f"has over {formats.number(MAX_CHARACTERS)} characters of text")
        return text

    def _tags(self, part: str) -> Iterator[Tag]:
        """Without the guides to pronunciation that follow Japanese text."""
        phonetic = False
        for tag in self.archive.tags(part):
            if tag[0] == "rPh":
                phonetic = tag[1] is not None
            elif not phonetic:
                yield tag

    def _related(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that this one refers to, by id."""
        folder, name = posixpath.split(part)
        related = {}
        for each in self.archive.attributes(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
            path = posixpath.normpath(posixpath.join("/", folder, each["Target"])).lstrip("/")
            kind = posixpath.basename(each["Type"])
            if path in self.archive or kind != "sharedStrings":  # some programs list it though they have none
                related[each["Id"]] = kind, path
        return related

    def _formats(self, part: str) -> dict[int, str]:
        """The number format of each style."""
        codes, styles = dict(BUILTIN_FORMATS), list[int]()
        for name, attributes, _ in self.archive.tags(part):
            if name == "cellXfs":
                if attributes is None:
                    break
                styles.clear()  # those before it are named styles
            elif name == "numFmt" and attributes:
                codes[int(attributes["numFmtId"])] = attributes["formatCode"][:EXCEL_FORMAT]
            elif name == "xf" and attributes is not None:
                styles.append(int(attributes.get("numFmtId", 0)))
        return {style: codes[code] for style, code in enumerate(styles) if code in codes}

    def _strings(self, part: str) -> list[str]:
        self.archive.limit(part, "si", MAX_STRINGS, "different texts")
        strings, text = [], ""
        for name, attributes, before in self._tags(part):
            if name == "t" and attributes is None:
                text += self._counted(before)
            elif name == "si" and attributes is None:
                strings.append(_unescaped(text))
                if text and len(strings) <= MAX_STRINGS:
                    self.archive.count_value()
                text = ""
        self.characters = 0  # each is counted again wherever it is used
        return strings


def _unescaped(text: str) -> str:
    """An emoji is escaped as its two halves in UTF-16."""
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in text else text


def _as_shown(number: float, code: str) -> object:
    match _kind_of_format(code):
        case "date":
            return from_excel(number) if 0 <= number < 1e6 else "#VALUE!"
        case "money":
            return CurrencyCell(number)
        case "padded" if number.is_integer():
            return f"{int(number):0{len(code)}}"
    return int(number) if number.is_integer() and abs(number) < 1e16 else number


@lru_cache(maxsize=1000)
def _kind_of_format(code: str) -> str:
    positive = code.partition(";")[0]
    if is_date_format(LITERAL.sub("", positive)):
        return "date"
    if NOT_MONEY.sub("", "".join("".join(found) for found in LITERAL.findall(positive))):
        return "money"
    return "padded" if re.fullmatch("00+", code) else "plain"


def _sums_column(formula: str, column: int, row: int) -> bool:
    """Whether it takes in a range of its own column, or two or more cells of it."""
    formula, own, cells = formula[:EXCEL_FORMULA].replace("$", ""), get_column_letter(column or 1), set()
    for first, start, last, end in REFERENCE.findall(formula):
        if first == last == own and (start, end) != (str(row), str(row)):
            return True
        if first == own and start and not last:
            cells.add(start)
    return len(cells) > 1 or bool(TABLE_TOTAL.fullmatch(formula))
