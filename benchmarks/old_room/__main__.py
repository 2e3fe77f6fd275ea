"""Builds an old room, and times the commands that read all of it: `audit`, `backup` and `restore`."""

import argparse
import json
from math import ceil

from ..timing import gathered
from . import YEAR, Size, commands, old_room


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.old_room", description=__doc__)
    parser.add_argument("--hands", type=int, default=YEAR.hands, help="players, days and tournaments are in proportion")
    parser.add_argument("--keep", action="store_true", help="keep the room on the PostgreSQL server for the next run")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.hands < 1000:
        parser.error("--hands must be at least 1000")
    with old_room(Size(*(ceil(total * options.hands / YEAR.hands) for total in YEAR)), options.keep) as room:
        figures = gathered(
            (name, measure, value)
            for name, cost in commands.whole_room(room)
            for measure, value in cost._asdict().items()
        )
    if options.json:
        print(json.dumps(figures))


main()
