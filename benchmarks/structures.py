"""Has the bots play the shipped ante structures in memory, and compares their times with the room's estimate."""

import argparse
import json
from statistics import mean

from gameplay.engine import FIXED_LIMIT, LIMITS, NO_LIMIT

from .room import throwaway_room


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.structures", description=__doc__)
    parser.add_argument("--entries", type=int, nargs="+", default=[6, 24, 100])
    parser.add_argument("--runs", type=int, default=4, help="of each structure and field")
    parser.add_argument("--limit", choices=LIMITS, help="by default, the one that each structure is made for")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.entries) < 3 or options.runs < 1:
        parser.error("--entries must be 3 or more, and --runs positive")
    with throwaway_room():
        from harness.simulation import simulate
        from tables.tournaments.models import Structure, Tournament

        for structure in Structure.objects.order_by("pk"):
            limit = options.limit or (FIXED_LIMIT if structure.levels[0].big_bet else NO_LIMIT).code
            tournament = Tournament(rows=structure.rows, limit=limit)
            for entries in options.entries:
                minutes = [simulate(structure.rows, entries, seed, limit) / 60 for seed in range(options.runs)]
                row = {
                    "structure": structure.name,
                    "limit": limit,
                    "entries": entries,
                    "estimate_min": round(tournament.estimate_seconds(entries) / 60),
                    "mean_min": round(mean(minutes)),
                    "shortest_min": round(min(minutes)),
                    "longest_min": round(max(minutes)),
                }
                print(json.dumps(row) if options.json else "  ".join(f"{k} {v}" for k, v in row.items()), flush=True)


if __name__ == "__main__":
    main()
