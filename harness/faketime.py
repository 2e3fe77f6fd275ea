"""A system clock that libfaketime moves for chosen processes, while their monotonic clock runs on."""

from pathlib import Path

LIBRARY = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)


class FakeClock:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "offset"
        self.env = {
            "LD_PRELOAD": str(LIBRARY),
            "FAKETIME_TIMESTAMP_FILE": str(self.file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",  # without this and the next, a thread that waits for the GIL spins
            "FAKETIME_WAIT_MS": "5",
            "NO_FAKE_STAT": "1",  # which takes a lock that forked processes share
        }
        self.set(0)

    def set(self, offset: float) -> None:
        self.file.with_suffix(".new").write_text(f"{offset:+}")
        self.file.with_suffix(".new").replace(self.file)
