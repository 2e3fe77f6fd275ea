import pytest

from casino.core.db import sql


@pytest.mark.django_db
def test_a_list_of_small_numbers_does_not_set_the_type_of_later_lists():
    sql._preparing_cursor.cache_clear()
    sizes = [1, 2**15, 2**31, 2**62]
    statement = f"SELECT n FROM ({' UNION '.join(f'SELECT {size} AS n' for size in sizes)}) AS sizes"
    assert [sql.select_among(statement, "n", [size]) for size in sizes] == [[(size,)] for size in sizes]
