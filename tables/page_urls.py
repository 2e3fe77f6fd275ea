"""Where a table's pages are. Higher apps serve them at these routes, and notices sent from here link to them."""

TABLE_PAGE = "tables/<int:table_id>/"
FLOOR_PAGE = "floor/tables/<int:table_id>/"


def address(route: str, table_id: int) -> str:
    return "/" + route.replace("<int:table_id>", str(table_id))
