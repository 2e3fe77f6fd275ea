"""The people that a sheet lists, and the rows that cannot be used. It knows nothing of who is in the room."""

import re
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from casino.core.console.progress import progress
from casino.core.errors import Refused
from casino.players.models import Player
from casino.room.models import Room

from . import amounts, headings, total_rows
from .cells import UNCALCULATED, ColumnSum, ListedPlayer, SheetRow, text_of
from .sheets import Sheet

DETAILS = ("username", "email", "name")
LINES_CHECKED = 50  # of a row that has several


@dataclass
class Roster:
    people: list[ListedPlayer] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)  # by row
    doubts: dict[int, list[str]] = field(default_factory=dict)  # by row
    ignored: list[str] = field(default_factory=list)  # columns

    def doubt(self, row: int, why: str) -> None:
        self.doubts.setdefault(row, []).append(why)


def read(sheet: Sheet, room: Room) -> Roster:
    columns = _columns(sheet, room)
    roster = Roster(ignored=_ignored(sheet, columns))
    header, rows_by_username = [*filter(None, sheet.header)], dict[str, int]()
    for row in progress(sheet.rows, "Checking rows"):
        if [*filter(None, map(text_of, row.cells))] in ([], header):
            continue
        values = {name: row.cells[index] for name, index in columns.items() if index < len(row.cells)}
        try:
            _check_line_breaks(sheet, row, columns)
            _check_width(sheet, row, columns)
            person = _new_player(row.number, values, room, sheet.delimiter)
            if (first := rows_by_username.setdefault(person.username.upper(), row.number)) != row.number:
                raise Refused(f"The username “{person.username}” is also in row {first}.")
        except Refused as refusal:
            roster.errors[row.number] = str(refusal)
            continue
        roster.people.append(person)
        if row.hidden:
            roster.doubt(row.number, "The row is hidden in the sheet.")
        if amounts.may_be_rounded(values.get("balance")):
            roster.doubt(row.number, f"The balance “{text_of(values['balance'])}” may have been rounded.")
    if not roster.people and not roster.errors:
        raise Refused("The file has a header, but no players under it.")
    for number, is_sure in total_rows.find(roster.people).items():
        if is_sure:
            roster.errors[number] = (
                "Its balance is the sum of other rows, so it looks like a total. Delete the row. "
                "If it is a player, give their email address or import them separately."
            )
        else:
            roster.doubt(number, "Check that this is a player, and not a total of other rows.")
    return roster


def _columns(sheet: Sheet, room: Room) -> dict[str, int]:
    found: dict[str, list[int]] = {}
    for index, heading in enumerate(sheet.header):
        if name := headings.column_of(heading, room.currency):
            found.setdefault(name, []).append(index)
    if balances := found.get("balance"):  # of one in chips and one in money, the chips
        in_chips = [index for index in balances if not headings.money_in(sheet.header[index], room.currency)]
        found["balance"] = in_chips or balances
        _check_unit(sheet, sheet.header[found["balance"][0]], room)
    for name, indexes in found.items():
        if len(indexes) > 1:
            raise Refused(f"Two columns give the {name}. Keep one.")
    return {name: index for name, [index] in found.items()}


def _ignored(sheet: Sheet, columns: dict[str, int]) -> list[str]:
    ignored = [heading[:40] for index, heading in enumerate(sheet.header) if heading and index not in columns.values()]
    if ignored and "balance" not in columns:
        raise Refused(
            f"There is no “balance” column, and these are not known: {', '.join(ignored[:10])}. "
            "If one holds the balances in chips, name it “balance”. If not, delete them."
        )
    return ignored


def _check_unit(sheet: Sheet, heading: str, room: Room) -> None:
    """Money may be named in the heading, in a title above it or in a column of its own."""
    if money := headings.money_in(heading, room.currency):
        amounts.check_money(f"The column “{heading[:40]}”", money, room)
    elif "chip" not in heading.casefold():
        pattern = rf"(?i)(?:^|\bin |\(|: )({headings.money_pattern(room.currency)})(?:$|[).,])"
        notes = {title[:200] for title in sheet.titles}
        if "currency" in (names := [name.casefold() for name in sheet.header]):
            index = names.index("currency")
            notes |= {text_of(row.cells[index])[:20] for row in sheet.rows if index < len(row.cells)}
        for note in sorted(notes):
            if found := re.search(pattern, note):
                what = f"The file says “{note[:40]}”, so a column that is not named “balance (chips)”"
                amounts.check_money(what, found[1], room)


def _check_line_breaks(sheet: Sheet, row: SheetRow, columns: dict[str, int]) -> None:
    """Catches rows that stray quotation marks have merged into one cell. A note may have several lines."""
    broken = {index: cell for index, cell in enumerate(row.cells) if len(str(cell).strip().splitlines()) > 1}
    if not broken:
        return
    delimiter = sheet.delimiter or ","
    lines = delimiter.join("" if cell is None else str(cell) for cell in row.cells).splitlines()
    rows = sum(_is_like_a_row(line.split(delimiter), columns) for line in lines[:LINES_CHECKED])
    if rows > 1 or broken.keys() & columns.values():
        start = str(broken[min(broken)]).strip().splitlines()[0][:30]
        raise Refused(
            f"The cell that begins “{start}” runs over several lines, and may hold other players. "
            "Look for a stray quotation mark, or put it on one line."
        )


def _is_like_a_row(cells: list[str], columns: dict[str, int]) -> bool:
    shapes = {"username": r"[\w.-]+", "balance": r"[^a-zA-Z]*", "email": r"(\S+@\S+)?"}
    wanted = {index: shapes[name] for name, index in columns.items() if name in shapes}
    reached = {index: shape for index, shape in wanted.items() if index < len(cells)}
    is_whole = len(reached) > 1 and columns["username"] in reached
    return is_whole and all(re.fullmatch(shape, cells[index].strip()[:300]) for index, shape in reached.items())


def _check_width(sheet: Sheet, row: SheetRow, columns: dict[str, int]) -> None:
    """Catches a row with extra cells: an unquoted 1,500 splits in two, and would be read as 1."""
    cells = row.cells
    after = columns.get("balance", len(cells)) + 1
    spills = row.width > len(sheet.header) and after < len(cells) and re.fullmatch("[0-9.]{2,}", text_of(cells[after]))
    last = next(index for index in reversed(range(len(cells))) if text_of(cells[index]))
    if spills or last >= len(sheet.header) or (last > max(columns.values()) and not sheet.header[last]):
        quotes = f" A value that holds “{sheet.delimiter}” needs quotation marks around it."
        raise Refused(f"It has a value in a column without a heading.{quotes if sheet.delimiter in (',', ';') else ''}")


def _new_player(number: int, values: dict[str, object], room: Room, delimiter: str) -> ListedPlayer:
    if isinstance(values.get("balance"), ColumnSum):
        raise Refused("Its balance is a formula over other rows, so it looks like a total. Delete the row.")
    if total_rows.says_total(*(text_of(values.get(column)) for column in DETAILS)):
        raise Refused("It looks like a total, not a player. Delete the row.")
    username, email, name = (_detail(column, values.get(column)) for column in DETAILS)
    balance = amounts.chips_in(values.get("balance"), room=room, delimiter=delimiter)
    if not username:
        raise Refused("It has no username. If it is a total or a note, delete the row.")
    if name and (name.startswith("#") or not any(map(str.isalpha, name)) or re.search(r"[,;|] ?[0-9.]+$", name)):
        raise Refused(f"The name “{name}” is not a name. Check that the row's values are under the right headings.")
    return ListedPlayer(number, username, email, name, balance)


def _detail(column: str, cell: object) -> str:
    text = text_of(cell)
    if text == UNCALCULATED or not isinstance(cell, str | int | float | None) or isinstance(cell, bool):
        raise Refused(f"The {column} is {text if isinstance(cell, str) else 'a date or a truth value'}, not text.")
    if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise Refused(f"The {column} has a control character in it.")
    try:
        Player._meta.get_field(column).run_validators(text)  # type: ignore[union-attr]
    except ValidationError as error:
        raise Refused(f"The {column} “{text[:40]}” cannot be used. {error.messages[0]}") from None
    return text
