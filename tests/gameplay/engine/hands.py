"""Ways to set up and play a hand in a test."""

from random import Random

from hypothesis import strategies as st
from msgspec.structs import replace

from gameplay import engine
from gameplay.engine import DECK, BetOptions, Call, Declare, Draw, DrawOptions, Fold, Raise, Stakes, Street


def cards(text):
    return tuple(text.split())


def dealt(*holdings, game="california", stacks=None, ante=10, rake=(0, 0), **terms):
    """Seats are 1, 2, 3... in order of play."""
    top = cards(" ".join(holdings))
    deck = [*top, *(card for card in DECK if card not in top)]
    return engine.deal(
        Stakes(game, ante, 10, *rake, **terms), dict(enumerate(stacks or [100] * len(holdings), 1)), lambda _: deck
    )


def after(hand, *moves):
    for move in moves:
        hand = engine.act(hand, hand.to_act[0], move, list)
    return hand


def checked_down(hand, until=(Street.DECLARE, Street.OVER)):
    while hand.street not in until:
        hand = after(hand, Draw() if hand.street is Street.DRAW else Call())
    return hand


def seeded_shuffle(rng):
    return lambda pile: engine.shuffled(pile, rng.randrange)


def random_move(held, options, rng, folds=0.12):
    """Any move that is offered, leaning to the limits of a raise and to long draws, which run the stub out."""
    if isinstance(options, BetOptions):
        if options.max_raise and rng.random() < 0.3:
            least, most = options.min_raise, options.max_raise
            return Raise(rng.choice([least, least, most, rng.randint(least, most)]))
        return Fold() if rng.random() < folds else Call()
    if isinstance(options, DrawOptions):
        if options.keepers and rng.random() < 0.5:
            kept = rng.choice(options.keepers)
            return Draw(tuple(card for card in held if card != kept))
        return Draw(tuple(rng.sample(held, rng.choice([0, 1, 2, 3, 3, 3]))))
    return Declare(rng.choice(options.declare))


def play_at_random(stakes, stacks, seed):
    """Every state of one hand, from the deal to the end."""
    rng = Random(seed)
    shuffle = seeded_shuffle(rng)
    states = [hand := engine.deal(stakes, stacks, shuffle)]
    while not hand.over:
        assert len(states) < 500, "the hand does not end"
        seat = rng.choice(hand.to_act)
        move = random_move(hand.players[seat].cards, engine.options(hand, seat), rng)
        states.append(hand := engine.act(hand, seat, move, shuffle))
    return states


@st.composite
def played_hands(draw):
    stakes = Stakes(
        game=draw(st.sampled_from(list(engine.VARIANTS))),
        ante=draw(st.integers(0, 25)),
        min_bet=draw(st.integers(1, 25)),
        rake_basis_points=draw(st.sampled_from([0, 250, 1000, 10_000])),
        rake_cap=draw(st.integers(0, 60)),
    )
    stakes = replace(stakes, limit=draw(st.sampled_from(list(engine.LIMITS))))
    if stakes.betting.fixed_wagers:
        stakes = replace(stakes, big_bet=stakes.min_bet + draw(st.integers(0, 25)))
    if stakes.ante and draw(st.integers(0, 2)) == 0:
        counts = sorted(draw(st.sets(st.integers(2, 8), min_size=1)))
        drops = tuple((players, draw(st.integers(1, players * stakes.ante - 1))) for players in counts)
        early = draw(st.integers(0, min(chips for _, chips in drops)))
        stakes = replace(stakes, rake_basis_points=0, rake_cap=0, drops=drops, drop_before_draw=early)
    seats = draw(st.permutations(range(1, 9)))[: draw(st.integers(2, 8))]
    stacks = {seat: draw(st.integers(1, 40) | st.integers(41, 600)) for seat in seats}
    return play_at_random(stakes, stacks, draw(st.integers(0, 2**32)))
