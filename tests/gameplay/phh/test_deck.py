"""Downloads of hands in which the stub ran out."""

from itertools import pairwise
from random import Random

import pytest

from gameplay import engine, phh
from gameplay.dealer import visibility
from gameplay.engine import DECK, VARIANTS, Call, Draw, DrawOptions, Stakes
from tests.gameplay.engine.hands import after, random_move, seeded_shuffle


def long_draws(seed):
    """Every state of a hand at a full table, at which few fold and all draw as many cards as they may."""
    rng = Random(seed)
    shuffle = seeded_shuffle(rng)
    stacks = {seat: rng.randint(5, 40) for seat in range(1, rng.choice([7, 8, 8]) + 1)}
    states = [hand := engine.deal(Stakes(rng.choice(list(VARIANTS)), 10, 10, 250, 20), stacks, shuffle)]
    while not hand.over:
        held, options = hand.players[seat := hand.to_act[0]].cards, engine.options(hand, seat)
        if isinstance(options, DrawOptions):
            move = Draw(tuple(card for card in held if card not in (options.keepers[:1] or held[:2])))
        else:
            move = random_move(held, options, rng, folds=0.08)
        states.append(hand := engine.act(hand, seat, move, shuffle))
    return states


def download(hand, seat):
    names, shown = dict.fromkeys(hand.players, ""), visibility.shown_cards(hand)
    text = phh.write(visibility.hand_for(hand, seat), engine.settle(hand), names=names, table="", number=1, shown=shown)
    return phh.tables_in(text)["1"]


def discards_first(table):
    """In pokerkit's order."""
    actions, count = table["actions"], len(table["antes"])
    deals = [action for action in actions[count:] if action.startswith("d dh")]
    rest = actions[:count] + [action for action in actions[count:] if action not in deals]
    end = max((place for place, action in enumerate(rest, 1) if " sd" in action), default=0)
    return {**table, "actions": rest[:end] + deals + rest[end:]}


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 440), marks=pytest.mark.slow)])
def test_every_seats_download_replays_to_the_same_stacks(seeds):
    reshuffles, came_back = set(), 0
    for states in map(long_draws, seeds):
        hand = states[-1]
        reshuffles.add(sum(len(earlier.stub) < len(later.stub) for earlier, later in pairwise(states)))
        for seat in (None, *hand.players):
            table = download(hand, seat)
            for order in (table, discards_first(table)):
                played = phh.replay(phh.read(order))
                assert (played.refusal, played.disagreements) == (None, [])
                assert played.result.stacks == engine.settle(hand).stacks
            others = {card for other in hand.shown if other != seat for card in hand.players[other].cards}
            came_back += bool(seat and others & set(states[0].players[seat].cards))
    assert reshuffles >= {1, 2}
    assert came_back > len(seeds)


@pytest.fixture
def hand():
    """Eight draw three each. The stub runs out for p5, who takes its last card and two of p1's discards."""
    hand = engine.deal(Stakes("california", 10, 10), dict.fromkeys(range(1, 9), 20), lambda _: DECK)
    hand = after(hand, *[Call()] * 8)
    return after(hand, *[Draw(player.cards[:3]) for player in hand.players.values()], *[Call()] * 8)


def refusal(hand, viewer, *swaps):
    """Of a download in which these pairs of cards have changed places at the showdown."""
    table, other = download(hand, viewer), dict([*swaps, *map(reversed, swaps)])
    actions = [action for action in table["actions"] if " sm " not in action]
    for seat, player in hand.players.items():
        actions.append(f"p{seat} sm {''.join(other.get(card, card) for card in player.cards)}")
    refused = phh.replay(phh.read({**table, "actions": actions})).refusal
    return refused and refused.reason


def test_a_card_that_was_given_up_is_shown_only_by_a_player_who_could_have_drawn_it(hand):
    card = hand.players[1].discards[0]
    assert card in hand.players[5].cards
    for seat in (6, 7, 8):
        assert refusal(hand, 1, (card, hand.players[seat].cards[0])) is None
    for seat in (2, 3, 4):
        assert f"p{seat} does not hold {card}" in refusal(hand, 1, (card, hand.players[seat].cards[0]))


def test_a_player_shows_no_more_of_the_muck_than_they_drew_from_it(hand):
    assert "p5 does not hold" in refusal(hand, 1, (hand.players[1].discards[2], hand.players[5].cards[0]))


def test_a_discard_made_after_the_last_reshuffle_is_never_shown(hand):
    assert "in the muck" in refusal(hand, 5, (hand.players[5].discards[0], hand.players[8].cards[0]))


def test_a_reshuffled_muck_has_no_more_unknown_cards_than_went_into_it(hand):
    """Eleven of its twelve cards were drawn, so at least two of p1's three discards are in the hands shown."""
    first, second, _ = hand.players[1].discards
    unseen = hand.players[8].discards
    assert refusal(hand, 1, (first, unseen[0])) is None
    assert "not among the cards left" in refusal(hand, 1, (first, unseen[0]), (second, unseen[1]))
