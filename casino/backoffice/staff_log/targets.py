"""The things that an entry can name, and their pages. The log stores no model's name, so a model can be moved."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import BinaryField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from casino.accounting.api.models import ApiKey
from casino.accounting.webhooks.models import Webhook
from casino.backoffice.floor.models import Flag
from casino.cashier.models import Approval, Import, Receipt, Shift
from casino.cashier.settling.models import Settlement
from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.notifications.chat_apps.models import GroupChat
from casino.ops.audit.models import AuditRun
from casino.players.models import Invitation, Player
from casino.players.roles import Can
from casino.room.models import Room
from gameplay.models import Dispute, PlayedHand
from tables.models import GuestList, Table
from tables.schedule.models import ScheduledGame, Series
from tables.tournaments.models import Season, Structure, Tournament


class Ref(NamedTuple):
    """A thing that is yet to be looked up."""

    kind: str
    pk: str


class Link(NamedTuple):
    text: str
    url: str = ""  # empty if the thing is gone, or the reader may not open its page


class Kind(NamedTuple):
    model: type[Model]
    noun: str  # for one that has no name, or was deleted
    needs: Can | None = None  # to open its page, beyond what every reader of the log has
    name: Callable[[Any], str] | None = None
    url: Callable[[Any], str] = lambda row: row.get_absolute_url()
    rows: Callable[[QuerySet[Any]], QuerySet[Any]] = lambda rows: rows


def _list_page(route: str) -> Callable[[Any], str]:
    return lambda row: reverse(route)


def _own_page(route: str) -> Callable[[Any], str]:
    return lambda row: reverse(route, args=[row.pk])


def _with_game_names(lists: QuerySet[Any]) -> QuerySet[Any]:
    games = (model.objects.filter(guest_list=OuterRef("pk")) for model in (Table, Tournament))
    named: QuerySet[Any] = lists.annotate(game_name=Coalesce(*(Subquery(each.values("name")[:1]) for each in games)))
    return named


KINDS = {
    "api_key": Kind(ApiKey, "API key", Can.MANAGE_API_KEYS, url=_list_page("api_keys")),
    "approval": Kind(Approval, "request", url=_list_page("approvals")),
    "audit": Kind(AuditRun, "audit", url=_list_page("floor_books")),
    "dispute": Kind(Dispute, "dispute", Can.RULE_ON_DISPUTES),
    "flag": Kind(Flag, "flag", url=_list_page("flags")),
    "game": Kind(
        ScheduledGame,
        "game",
        name=lambda game: f"{game} ({formats.when(game.date)})",
        rows=lambda games: games.select_related("series"),
    ),
    "group_chat": Kind(GroupChat, "group chat", Can.MANAGE_SETTINGS, str),
    "guest_list": Kind(
        GuestList,
        "guest list",
        Can.RUN_TABLES,
        lambda row: f"the guest list of {row.game_name}" if row.game_name else f"guest list {row.pk}",
        rows=_with_game_names,
    ),
    "hand": Kind(PlayedHand, "hand", name=lambda hand: f"hand #{formats.number(hand.number)}"),
    "import": Kind(Import, "import", url=_list_page("players")),
    "invitation": Kind(Invitation, "invitation", Can.MANAGE_PLAYERS, url=_own_page("invitation")),
    "player": Kind(Player, "player", name=str, url=_own_page("player")),
    "receipt": Kind(Receipt, "receipt"),
    "room": Kind(Room, "room", Can.MANAGE_SETTINGS, lambda room: "the room", _list_page("room_settings")),
    "season": Kind(Season, "season", name=str),
    "series": Kind(Series, "series", Can.RUN_SCHEDULE, str),
    "settlement": Kind(Settlement, "settlement"),
    "shift": Kind(Shift, "shift"),
    "structure": Kind(Structure, "structure", Can.RUN_TOURNAMENTS, str, _own_page("edit_structure")),
    "table": Kind(Table, "table", name=str, url=lambda table: table.floor_url),
    "tournament": Kind(Tournament, "tournament", name=str),
    "webhook": Kind(Webhook, "webhook", Can.MANAGE_API_KEYS),
}


def links(refs: Iterable[Ref], reader: Player) -> dict[Ref, Link]:
    """Today's name and page of each, in one query for each kind."""
    wanted = defaultdict(set)
    for ref in refs:
        wanted[ref.kind].add(ref.pk)
    return {
        Ref(kind, pk): link for kind, ids in wanted.items() for pk, link in _links(KINDS[kind], ids, reader).items()
    }


def _links(kind: Kind, ids: Collection[str], reader: Player) -> dict[str, Link]:
    found = {pk: Link(f"{kind.noun} {pk}") for pk in ids}
    may_open = kind.needs is None or reader.can(kind.needs)
    for row in Prepared(_rows, [kind.model._meta.pk.to_python(pk) for pk in ids], kind=kind):
        pk = str(row.pk)
        found[pk] = Link(kind.name(row) if kind.name else found[pk].text, kind.url(row) if may_open else "")
    return found


def _rows(ids: Collection[int], kind: Kind) -> QuerySet[Any]:
    blobs = [field.name for field in kind.model._meta.fields if isinstance(field, BinaryField)]  # live cards
    return kind.rows(kind.model._default_manager.defer(*blobs).filter(pk__in=ids))
