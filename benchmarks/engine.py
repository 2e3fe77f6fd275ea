"""Hands a second through the rules engine and through pokerkit, making the same decisions at a six-seat table.

Each side shuffles, antes, deals, checks and applies every move, and settles. The decisions are chosen beforehand
and never depend on the cards, so neither side is timed choosing them. pokerkit plays its nearest game, five-card
draw split eight or better: it has no joker to rank, and shuffles with `random`, not the secure source.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import median
from time import process_time

from msgspec.structs import replace

from gameplay.engine import LIMITS
from harness.scripted_hands import STAKES, Script, play_engine, play_pokerkit, write_script

ROUNDS = 5


def hands_per_second(play: Callable[[Script], list[int]], scripts: Sequence[Script]) -> float:
    started = process_time()
    for script in scripts:
        play(script)
    return len(scripts) / (process_time() - started)


def measure(hands: int) -> dict[str, float]:
    """The median of rounds that take turns, in CPU time, so that a busy machine slows both alike."""
    rng = Random(1)
    scripts = [write_script(rng) for _ in range(hands)]
    rounds = [(hands_per_second(play_engine, scripts), hands_per_second(play_pokerkit, scripts)) for _ in range(ROUNDS)]
    ours, theirs = (median(rates) for rates in zip(*rounds, strict=True))
    return {
        "hands_per_s": round(ours),
        "pokerkit_hands_per_s": round(theirs),
        "ratio": round(ours / theirs, 1),
        "decisions_per_hand": round(sum(map(len, scripts)) / hands, 1),
    } | by_limit(hands)


def by_limit(hands: int) -> dict[str, float]:
    """The microseconds of a decision at each limit, in rounds that take turns."""
    every = [replace(STAKES, limit=limit.code, big_bet=20 * bool(limit.fixed_wagers)) for limit in LIMITS.values()]
    scripts = {stakes: [write_script(Random(seed), stakes) for seed in range(hands)] for stakes in every}
    rounds = [
        [hands_per_second(partial(play_engine, stakes=each), scripts[each]) for each in every] for _ in range(ROUNDS)
    ]
    return {
        f"{stakes.limit}_us": round(1e6 * hands / median(rates) / sum(map(len, scripts[stakes])), 1)
        for stakes, rates in zip(every, zip(*rounds, strict=True), strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one line of JSON")
    arguments = parser.parse_args()
    figures = measure(hands=500)
    print(json.dumps(figures) if arguments.json else "\n".join(f"{name}: {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
