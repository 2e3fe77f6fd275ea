"""Recognizing those who were imported before, whatever has become of their accounts."""

from collections.abc import Sequence

from casino.core import formats
from casino.core.errors import Refused
from casino.ledger.models import Entry, Line
from casino.players.hashed.detail_hashes import Hasher, plain_email, plain_name
from casino.players.models import Player

from ..models import ImportedPlayer
from .reading.cells import ListedPlayer

ADVICE = "Delete the row, and have the cashier adjust their wallet if it is the same person."


def remember(players: Sequence[Player]) -> None:
    hasher = Hasher.for_writing()
    ImportedPlayer.objects.bulk_create(
        ImportedPlayer(player=each, username=_username(hasher, each), person=_person(hasher, each)) for each in players
    )


class PreviousImports:
    """The room's accounts and opening balances, as they bear on one list."""

    def __init__(self, listed: Sequence[ListedPlayer]) -> None:
        self.hasher = Hasher.for_reading()
        lines = Line.objects.filter(entry__receipt__kind=Entry.Kind.OPENING, amount__gt=0)
        self.opened: dict[int, int] = dict(lines.values_list("account__player", "amount"))
        self.closed = Player.objects.closed_ids()
        imported = list(ImportedPlayer.objects.values_list("player", "username", "person"))
        here = {username.upper(): pk for username, pk in Player.objects.values_list("username", "pk")}
        by_hash = {username: pk for pk, username, _ in imported}
        self.ids = {  # by row. Whoever was imported under a username comes before whoever has it now.
            each.row: by_hash.get(_username(self.hasher, each)) or here.get(each.username.upper()) for each in listed
        }
        matched = set(self.ids.values())
        self.unlisted = {person: pk for pk, _, person in imported if person and pk not in matched}
        # 0.1.0 kept nothing of an account that it closed but the amount that it opened with.
        nameless = self.closed - {pk for pk, _, _ in imported}
        self.nameless_balances = {self.opened[pk] for pk in nameless if pk in self.opened}
        self.lists_old_players = any(pk in self.opened for pk in matched)

    def reason_to_leave_out(self, row: ListedPlayer, is_repeat: bool) -> str:
        """Empty for somebody new. Refuses a balance that would be dropped."""
        same_username = self.ids[row.row]
        pk = same_username or self.unlisted.get(_person(self.hasher, row))
        if pk is None:
            return "already imported" if is_repeat else ""
        if row.balance != (before := self.opened.get(pk, 0)):
            how = f"was imported with {formats.number(before)} chips" if before else "already has an account"
            if pk in self.closed:
                how = f"was imported with {formats.number(before)} chips and has closed the account"
            how += "" if same_username else " under another username"
            raise Refused(f"“{row.username}” {how}, so cannot open with {formats.number(row.balance)}. {ADVICE}")
        if pk in self.closed:
            return "already imported, and since closed"
        return "already here" if same_username else "already here, under another username"

    def check_new(self, row: ListedPlayer) -> str:
        """Returns a doubt, if there is one."""
        if row.balance not in self.nameless_balances:
            return ""
        doubt = (
            f"An imported account that opened with {formats.number(row.balance)} "
            f"chips has been closed, and this may be it."
        )
        if self.lists_old_players:
            raise Refused(f"{doubt} If so, delete the row. If not, import it in a file of new players only.")
        return doubt


def _username(hasher: Hasher, person: ListedPlayer | Player) -> str:
    return hasher.hash("username", person.username.upper())


def _person(hasher: Hasher, person: ListedPlayer | Player) -> str:
    """Hashes the email address and name together, since different people may share either one."""
    email, name = plain_email(person.email), plain_name(person.name)
    return hasher.hash("person", f"{email} {name}") if email else ""
