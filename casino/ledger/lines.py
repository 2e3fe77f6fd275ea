"""Reading the lines of many entries at once. Audits and exports read millions, so it is plain SQL."""

from collections.abc import Collection

from msgspec import Struct

from casino.core.db import sql


class PostedLine(Struct, frozen=True, gc=False):
    account: str  # its code. The next four are the account's too
    account_kind: str
    player: int | None
    table_id: int | None
    tournament_id: int | None
    purpose: str
    amount: int
    balance: int


def of_entries(keys: Collection[str]) -> dict[str, list[PostedLine]]:
    """By key, each in the order that it was written. Accounts are read apart, since a join would read all of them."""
    rows = sql.select_among(
        "SELECT id, entry_key, account_id, purpose, amount, balance FROM ledger_line", "entry_key", keys
    )
    rows.sort()
    columns = "id, code, kind, player_id, table_id, tournament_id"
    accounts = sql.select_among(f"SELECT {columns} FROM ledger_account", "id", {row[2] for row in rows})
    owners = {account[0]: account[1:] for account in accounts}
    lines: dict[str, list[PostedLine]] = {key: [] for key in keys}
    for _, key, account_id, purpose, amount, balance in rows:
        if owner := owners.get(account_id):  # as a join would, so that an audit of damaged books can finish
            code, kind, player, table_id, tournament_id = owner
            lines[key].append(PostedLine(code, kind, player, table_id, tournament_id, purpose, amount, balance))
    return lines
