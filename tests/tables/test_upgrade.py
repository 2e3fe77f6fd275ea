import pytest

from tests.stored_rooms.resuming import STORED_ROOMS, use_its_key
from tests.support.installation import Installation

THAW = """
from casino.players.actors import SYSTEM
from tables.services import thaw_table
for table_id in (1, 2, 3):
    thaw_table(actor=SYSTEM, table_id=table_id)
"""


@pytest.mark.slow
def test_tables_frozen_under_the_first_release_play_on_once_thawed_unless_they_were_broken_up(tmp_path):
    """The stored room has a cash table and a tournament's. The third is a tournament's that everyone has left."""
    stored = STORED_ROOMS["0.1.0"]
    with Installation(tmp_path) as room:
        room.unpack(stored)
        use_its_key(room, stored)
        [(columns,)] = room.query("SELECT group_concat(name) FROM pragma_table_info('tables_table') WHERE name <> 'id'")
        room.query(f"INSERT INTO tables_table (id, {columns}) SELECT 3, {columns} FROM tables_table WHERE id = 2")
        room.query("UPDATE tables_table SET status = 'frozen', frozen_reason = 'A test.'")
        room.manage("migrate")
        assert room.query("SELECT status FROM tables_table") == [("frozen",)] * 3
        room.manage("shell", "--command", THAW)
        assert room.query("SELECT status FROM tables_table ORDER BY id") == [("open",), ("open",), ("closing",)]
