"""What importing a file would do, and what is wrong with it, row by row."""

import hashlib
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from casino.core.errors import Refused
from casino.membership import exclusions
from casino.players.hashed.detail_hashes import plain_email, plain_name
from casino.players.selectors import people
from casino.room.models import Room

from ..models import Import
from .previous_imports import PreviousImports
from .reading import roster as rosters
from .reading import sheets
from .reading.cells import ListedPlayer


class PreviewRow(NamedTuple):
    person: ListedPlayer
    doubt: str = ""
    left_out: str = ""


@dataclass
class Plan:
    digest: str  # of what the rows say, however they were saved
    ignored: list[str]  # columns
    new: list[ListedPlayer] = field(default_factory=list)
    known: list[PreviewRow] = field(default_factory=list)  # left as they are
    doubts: dict[int, str] = field(default_factory=dict)  # about new players, by row
    errors: list[tuple[int, str]] = field(default_factory=list)

    @property
    def chips(self) -> int:
        return sum(each.balance for each in self.new)

    def preview(self) -> list[PreviewRow]:
        """Every row: the doubtful, then the other new players, then those left out."""
        new = [PreviewRow(each, self.doubts.get(each.row, "")) for each in self.new]
        return sorted(new, key=lambda row: not row.doubt) + self.known


def make(file: IO[bytes]) -> Plan:
    """Changes nothing. Raises Refused for a file that cannot be read at all."""
    roster = rosters.read(sheets.read(file), Room.current())
    digest = hashlib.sha256(repr(sorted(each[1:] for each in roster.people)).encode()).hexdigest()
    plan = Plan(digest, roster.ignored)
    _compare_with_room(plan, roster)
    _find_doubles(plan, roster)
    plan.doubts = {each.row: " ".join(roster.doubts[each.row]) for each in plan.new if each.row in roster.doubts}
    plan.errors = sorted(roster.errors.items())
    return plan


def _compare_with_room(plan: Plan, roster: rosters.Roster) -> None:
    """Leaves out current and former players, and reports any balance that this would drop."""
    earlier, excluded = PreviousImports(roster.people), exclusions.Excluded()
    is_repeat = Import.objects.filter(digest=plan.digest).exists()
    for each in roster.people:
        if each.row in roster.errors:
            continue
        try:
            if left_out := earlier.reason_to_leave_out(each, is_repeat):
                plan.known.append(PreviewRow(each, left_out=left_out))
                continue
            if detail := excluded.match(username=each.username, email=each.email, name=each.name):
                raise Refused(f"{exclusions.for_staff(detail)} Otherwise delete the row.")
            if doubt := earlier.check_new(each):
                roster.doubt(each.row, doubt)
            plan.new.append(each)
        except Refused as refusal:
            roster.errors[each.row] = str(refusal)


def _find_doubles(plan: Plan, roster: rosters.Roster) -> None:
    """Two accounts may be one person's, or a couple's who share an address, so they are only pointed out."""
    here = list(people().order_by().values_list("username", "email", "name"))
    everyone = [*here, *((each.username, each.email, each.name) for each in plan.new)]
    rows = {each.username: each.row for each in plan.new}
    for what, index, plain in [("email address", 1, plain_email), ("name", 2, plain_name)]:
        sharing: dict[str, list[str]] = {}
        for details in everyone:
            if value := plain(details[index]):
                sharing.setdefault(value, []).append(details[0])
        for usernames in sharing.values():
            for username in usernames:
                if len(usernames) > 1 and username in rows:
                    other = usernames[username == usernames[0]]
                    where = f"in row {rows[other]}" if other in rows else "who is already here"
                    roster.doubt(rows[username], f"Same {what} as “{other}”, {where}.")
