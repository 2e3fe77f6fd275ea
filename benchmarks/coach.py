"""How long the coach takes over its largest draws, beginning cold: python -m benchmarks.coach"""

import random
import time
from statistics import median

from gameplay.coach import advise, chances
from gameplay.engine import DECK, KEEPERS, VARIANTS

HANDS = 1000


def main() -> None:
    rng, keepers, times = random.Random(0), [card for card in DECK if card in KEEPERS], []
    for _ in range(HANDS):
        kept = rng.choice(keepers)
        discards = tuple(rng.sample([card for card in DECK if card != kept], 4))
        began = time.thread_time()
        chances((kept, *discards), discards)
        advise((kept, *discards), VARIANTS["california"])
        times.append(1000 * (time.thread_time() - began))
    print(f"CPU ms for four cards from 48: first {times[0]:.2f}, median {median(times):.2f}, worst {max(times):.2f}")


if __name__ == "__main__":
    main()
