"""A system clock that libfaketime moves for chosen processes, while their monotonic clock runs on."""

from pathlib import Path

import pytest

LIBRARY = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
needs_faketime = pytest.mark.skipif(not LIBRARY, reason="It needs Debian's faketime.")


class FakeClock:
    def __init__(self, folder):
        self.file = folder / "offset"
        self.env = {
            "LD_PRELOAD": str(LIBRARY),
            "FAKETIME_TIMESTAMP_FILE": str(self.file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        self.set(0)

    def set(self, offset):
        self.file.with_suffix(".new").write_text(f"{offset:+}")
        self.file.with_suffix(".new").replace(self.file)
