"""The pages that lower apps link to. Higher apps serve them at these routes, so each is spelled only here."""

import re

TABLE_PAGE = "tables/<int:table_id>/"
FLOOR_PAGE = "floor/tables/<int:table_id>/"
BOOKS_PAGE = "floor/books/"
BACKUPS_PAGE = "settings/backups/"
INVITATIONS_PAGE = "invitations/"
PLAYER_PAGE = "players/<int:player_id>/"


def address(route: str, pk: int | None = None) -> str:
    return "/" + re.sub("<.+>", str(pk), route)
