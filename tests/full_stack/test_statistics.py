import pytest

from casino.core.db import sql
from casino.core.db.storage import gather_statistics


@pytest.mark.django_db
def test_a_large_table_without_statistics_gets_them():
    sql.change("CREATE TABLE restored AS SELECT generate_series(1, 5000) AS id")
    counted = "SELECT COUNT(*) FROM pg_stats WHERE tablename = 'restored'"
    assert sql.select(counted) == [(0,)]
    gather_statistics()
    assert sql.select(counted) == [(1,)]
