"""What each role may do. Everything asks for a capability, and never for a role."""

from enum import StrEnum, auto

from django.db import models


class Role(models.TextChoices):
    MANAGER = "manager"
    FLOOR = "floor"
    CASHIER = "cashier"
    AUDITOR = "auditor"


class Can(StrEnum):
    SEE_FLOOR = auto()
    RUN_TABLES = auto()  # also muting, announcing and draining the room
    RUN_SCHEDULE = auto()
    RUN_TOURNAMENTS = auto()
    RULE_ON_DISPUTES = auto()
    SELL_AND_REDEEM = auto()  # also working a shift
    ADJUST = auto()  # also promotions and reversals
    GRANT_CREDIT = auto()  # also settling up
    APPROVE = auto()  # as the second person
    READ_BOOKS = auto()
    READ_LOG = auto()
    OPEN_DECKS = auto()  # of finished hands
    SEE_PLAYERS = auto()
    CHECK_PLAYERS = auto()  # their ID, name and notes
    MANAGE_PLAYERS = auto()  # their status, password and email address, and invitations
    BAR_PLAYERS = auto()  # also closing and importing accounts
    MANAGE_STAFF = auto()
    MANAGE_SETTINGS = auto()
    MANAGE_API_KEYS = auto()


CAPABILITIES: dict[str, frozenset[Can]] = {
    Role.MANAGER: frozenset(Can),
    Role.FLOOR: frozenset(
        {Can.SEE_FLOOR, Can.RUN_TABLES, Can.RUN_SCHEDULE, Can.RUN_TOURNAMENTS, Can.RULE_ON_DISPUTES, Can.APPROVE}
        | {Can.SEE_PLAYERS, Can.CHECK_PLAYERS, Can.MANAGE_PLAYERS}
    ),
    Role.CASHIER: frozenset({Can.SELL_AND_REDEEM, Can.ADJUST, Can.SEE_PLAYERS, Can.CHECK_PLAYERS}),
    Role.AUDITOR: frozenset({Can.SEE_FLOOR, Can.READ_BOOKS, Can.READ_LOG, Can.OPEN_DECKS, Can.SEE_PLAYERS}),
}
