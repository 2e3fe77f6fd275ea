"""The sections of the back office, and the pages in each. A section opens at the first that its reader may see."""

from typing import NamedTuple

from casino.cashier.views import receipts, settling
from casino.players.roles import Can


class Page(NamedTuple):
    label: str
    route: str
    needs: tuple[Can, ...]  # any one of them
    also: tuple[str, ...] = ()  # addresses that belong to it, besides those under its own
    in_a_club: bool = True  # if not, a club shows it only while something waits there


class Section(NamedTuple):
    label: str
    pages: list[Page]
    keeps: tuple[str, ...] = ()  # the parameters that go along from one of its pages to another


SECTIONS = [
    Section(
        "Floor",
        [
            Page("Tables", "floor", (Can.SEE_FLOOR,), also=("/guests/",)),
            Page("Planner", "planner", (Can.RUN_SCHEDULE,)),
            Page("Disputes", "disputes", (Can.RULE_ON_DISPUTES,)),
            Page("Flags", "flags", (Can.SEE_FLOOR,)),
            Page("Decks", "decks", (Can.OPEN_DECKS,)),
            Page("Charts", "floor_charts", (Can.SEE_FLOOR,)),
        ],
    ),
    Section(
        "Cashier",
        [
            Page("Window", "cashier", (Can.SELL_AND_REDEEM,)),
            Page("Approvals", "approvals", receipts.READERS, in_a_club=False),
            Page("Shifts", "shifts", receipts.READERS, in_a_club=False),
            Page("Credit", "markers", settling.READERS),
            Page("Settle up", "settle_up", settling.READERS),
            Page("Receipts", "receipts", receipts.READERS),
        ],
    ),
    Section(
        "Players",
        [
            Page("Everyone", "players", (Can.SEE_PLAYERS,)),
            Page("Invite", "invitations", (Can.MANAGE_PLAYERS,)),
            Page("Staff", "staff", (Can.MANAGE_STAFF,)),
        ],
    ),
    Section(
        "Books",
        [
            Page("Overview", "overview", (Can.READ_BOOKS,)),
            Page("Reports", "books", (Can.READ_BOOKS,)),
            Page("Journal", "entries", (Can.READ_BOOKS,)),
            Page("Export", "exports", (Can.READ_BOOKS,), also=("/accounting/chart/",)),
            Page("Month's end", "month_end", (Can.READ_BOOKS,)),
        ],
        keeps=("since", "until"),
    ),
    Section("Log", [Page("Log", "log", (Can.READ_LOG,))]),
    Section(
        "Settings",
        [
            Page("Room", "room_settings", (Can.MANAGE_SETTINGS,)),
            Page("Backups", "backups", (Can.MANAGE_SETTINGS,)),
            Page("Group chats", "group_chats", (Can.MANAGE_SETTINGS,)),
            Page("API keys", "api_keys", (Can.MANAGE_API_KEYS,)),
            Page("Webhooks", "webhooks", (Can.MANAGE_API_KEYS,)),
        ],
    ),
]
