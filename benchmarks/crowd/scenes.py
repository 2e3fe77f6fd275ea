"""Who plays, who watches, and what they watch. Import it once the room exists."""

import time

from django.urls import reverse

from benchmarks.seeding import full_table, signed_in_as_staff, signed_in_visitors
from benchmarks.tournament_setup import TournamentSetup
from casino.players.models import Player
from harness.clients import Json, Ticket
from tables.models import Table
from tables.tournaments.rules.levels import Level

from .pages import CHANGE

LEVELS = [Level(25, 50, 3600), Level(50, 100, 3600)]


class Lobby:
    """Signed-in players watch the lobby."""

    def __init__(self, pages: int, tables: int, pace: Json) -> None:
        self.seated = [ticket for n in range(1, tables + 1) for ticket in full_table(n, sitting_out=True, **pace)]
        self.cookies = self.readers(pages)

    @property
    def path(self) -> str:
        return reverse("lobby")

    def readers(self, count: int) -> list[str]:
        return signed_in_visitors(count)

    def start(self) -> list[Ticket]:
        """Once the room is open. Returns the tournament's seats."""
        return []

    def change(self, number: int) -> None:
        """Renames something that is on every page."""
        Table.objects.filter(pk=self.seated[0].table_id).update(name=f"{CHANGE}{number}")


class Floor(Lobby):
    """Managers watch the floor."""

    @property
    def path(self) -> str:
        return reverse("floor")

    def readers(self, count: int) -> list[str]:
        return [signed_in_as_staff(Player.objects.create_user(f"manager{n}"), "manager") for n in range(count)]


class TournamentLobby(Lobby):
    """Each entrant plays, and has the tournament's lobby in sight too."""

    def __init__(self, pages: int, tables: int, pace: Json) -> None:
        super().__init__(0, tables, pace)
        self.event = TournamentSetup(pages, LEVELS, **pace)
        self.cookies = list(self.event.cookies.values())

    @property
    def path(self) -> str:
        return self.event.tournament.get().get_absolute_url()

    def start(self) -> list[Ticket]:
        self.event.start_soon()
        while not (tickets := self.event.tickets()):
            time.sleep(0.2)
        return tickets

    def change(self, number: int) -> None:
        self.event.tournament.update(name=f"{CHANGE}{number}")


SCENES = {"lobby": Lobby, "tournament": TournamentLobby, "floor": Floor}
