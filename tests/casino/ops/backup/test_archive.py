import gzip

import pytest

from casino.core.errors import Refused
from casino.ops.backup import archive
from casino.ops.backup.archive import Batch, Header

HEADER = Header("2027-01-03T00:00:00+00:00", [], {})
START = b'Steelwheel backup, format 1\n["2027-01-03T00:00:00+00:00",[],{}]\n'


@pytest.mark.parametrize(
    ("start", "piece", "times", "cause"),
    [
        (b"Steelwheel backup, format 1\n", b"a", 33_000_000, "over 32 MB"),
        (START, b"a", 33_000_000, "over 32 MB"),
        (START + b'["a",["b"],[', b"[],", 1_100_000, "2,000,000 values"),
        (START, b"[", 100_000, "damaged"),
        (START, b"\n", 1_000_000, "damaged"),
        (START, b"[1,2,3]\n", 1, "damaged"),
    ],
    ids=["header", "line", "values", "nesting", "blank lines", "no batch"],
)
def test_a_small_file_that_unpacks_to_no_backup_is_refused(tmp_path, start, piece, times, cause):
    (path := tmp_path / "room.gz").write_bytes(gzip.compress(start + piece * times + b"\n" + archive.END, 1))
    with pytest.raises(Refused, match=cause):
        archive.verify(path)


def test_whatever_is_written_can_be_read_back(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_VALUES", 50)
    path, rows = tmp_path / "room.gz", [[number, "a,b"] for number in range(100)]
    assert archive.write(path, HEADER, [Batch("room.room", ["id", "name"], rows)]) == 100
    batches = list(archive.read(path))
    assert archive.verify(path)[1] == len(batches) > 1
    assert [row for batch in batches for row in batch.rows] == rows
    with pytest.raises(Refused, match="too large for a backup"):
        archive.write(path, HEADER, [Batch("room.room", ["name"], [["," * 60]])])
