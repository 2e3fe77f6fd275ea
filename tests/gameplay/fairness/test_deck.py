import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameplay import engine, fairness
from gameplay.engine import DECK, Call, Draw, Stakes, Street
from gameplay.fairness import Deck, Seed, hashing
from gameplay.fairness import deck as decks
from tests.gameplay.fairness.by_the_book import Book

keys = st.binary(min_size=32, max_size=32)
seeds = st.binary(min_size=18, max_size=18)
SEED = b"s" * 18


def seeded(key, values, absent=()):
    deck = Deck.of(key)
    for seat, value in values.items():
        deck = deck.with_pledge(seat, seat, fairness.pledge(deck.commitment, seat, value))
    deck = deck.sealed()
    for seat in values.keys() - set(absent):
        deck = deck.with_seed(seat, seat, values[seat])
    return deck


def drawn_out(deck, draws):
    hand = engine.deal(Stakes("california", 1, 1), dict.fromkeys(draws, 100), lambda _: deck.cards(list(draws)))
    while not hand.over:
        seat = hand.to_act[0]
        move = Draw(hand.players[seat].cards[: draws[seat]]) if hand.street is Street.DRAW else Call()
        hand = engine.act(hand, seat, move, deck.reshuffle)
    return hand


@given(
    keys,
    st.dictionaries(st.integers(1, 8), seeds),
    st.sets(st.integers(1, 8)),
    st.dictionaries(st.integers(1, 8), st.integers(0, 3), min_size=2),
)
def test_the_code_does_what_the_docs_say(key, values, absent, draws):
    deck = seeded(key, values, absent)
    book = Book(key, {seat: value for seat, value in values.items() if seat not in absent}, deck.withheld)
    assert (deck.commitment, deck.seal, deck.order()) == (book.commitment, book.seal, book.order)
    assert deck.reshuffle(DECK[:9]) == book.reshuffle(DECK[:9])
    assert fairness.decode(fairness.encode(deck)) == deck
    hand = drawn_out(deck, draws)
    for seat, player in hand.players.items():
        positions = book.positions_of(seat, draws)
        proof = fairness.proof(deck, fairness.positions_of(deck, hand, seat))
        assert (proof["salts"], proof["hashes"]) == book.opening(positions)
        assert proof["cards"] == "".join((*player.discards, *player.cards)[: len(positions)])


def test_a_card_from_the_muck_is_never_opened():
    deck = seeded(b"k" * 32, {1: SEED})
    hand = drawn_out(deck, dict.fromkeys(range(1, 9), 3))
    opened = [fairness.positions_of(deck, hand, seat) for seat in hand.players]
    assert list(map(len, opened)) == [8, 8, 8, 8, 6, 5, 5, 5]
    assert sorted(position for own in opened for position in own) == list(range(53))


def test_an_opening_tells_nothing_about_another_card():
    """Its holder tries every card and every salt that they have, on every hash that they have."""
    deck = seeded(b"k" * 32, {1: SEED})
    own = tuple(range(0, 16, 2))  # so that the hashes of single cards are among those given
    proof, tree = fairness.proof(deck, own), decks.Tree(deck.key)
    given_hashes = {proof["hashes"][start : start + 24] for start in range(0, len(proof["hashes"]), 24)}
    leaves = {tree.hashes[position]: position for position in range(54)}
    assert len(given_hashes & leaves.keys()) >= 5
    held = proof["salts"] + proof["hashes"] + proof["commitment"] + deck.seal + SEED
    salts = {b"", bytes(18), *(held[start : start + 18] for start in range(len(held)))}
    cracked = {leaves.get(hashing.tree([salt], [card], [])[0]) for salt in salts for card in DECK}
    assert cracked - {None} == set(own)
    assert deck.key not in held and len(set(tree.salts)) == 54


def test_a_reshuffle_owes_nothing_to_who_discarded_first_and_needs_the_key():
    deck, muck = seeded(b"k" * 32, {1: SEED}), DECK[:20]
    assert deck.reshuffle(muck) == deck.reshuffle(muck[::-1])
    assert sorted(deck.reshuffle(muck)) == sorted(muck)
    assert Deck(b"j" * 32, deck.commitment, deck.seeds, deck.seal).reshuffle(muck) != deck.reshuffle(muck)
    assert seeded(deck.key, {1: b"t" * 18}).reshuffle(muck) != deck.reshuffle(muck)


def test_a_seat_gets_the_same_five_cards_whoever_else_is_dealt_in():
    deck = seeded(b"k" * 32, {1: SEED})
    assert deck.cards([3, 1, 2])[:5] == deck.cards([8, 3])[5:10]
    assert sorted(deck.cards([8, 3])) == sorted(DECK)


def test_only_a_seed_pledged_before_the_seal_and_revealed_after_it_counts():
    deck = Deck.of(b"k" * 32)
    pledge = fairness.pledge(deck.commitment, 1, SEED)
    pledged = deck.with_pledge(1, 7, pledge)
    assert pledged.with_seed(1, 7, SEED) == pledged, "too early"
    assert pledged.with_pledge(1, 7, b"p" * 24) == pledged, "a second device"
    assert pledged.with_pledge(1, 8, b"p" * 24).withheld == {1: b"p" * 24}, "the seat's next player"
    sealed = pledged.with_pledge(2, 9, pledge).sealed()
    assert sealed.with_pledge(3, 5, b"p" * 24) == sealed, "too late"
    assert sealed.with_seed(1, 7, b"t" * 18) == sealed, "another seed"
    assert sealed.with_seed(2, 9, SEED) == sealed, "a copied pledge"
    assert sealed.with_seed(1, 7, SEED).revealed == {1: SEED}
    assert sealed.with_seed(1, 7, SEED).order() != sealed.order()


def by_the_rooms_key(rng):
    return bytes(map(INDEX.__getitem__, decks.cards_of(rng.randbytes(32))))


def by_one_players_seed(rng):
    """The room's part is as bad as can be: always the same."""
    return bytes(Deck(b"", bytes(24), (Seed(1, 1, value=rng.randbytes(18)),), bytes(24)).order())


def badly(rng):
    cards = list(range(53))
    for position in range(53):
        other = rng.randrange(53)
        cards[position], cards[other] = cards[other], cards[position]
    return bytes(cards)


INDEX = {card: index for index, card in enumerate(DECK)}


def deviations(shuffle, times):
    """Chi-squared over card and position, and the worst single cell, each in standard deviations."""
    rng, dealt = random.Random(53), bytearray()
    for _ in range(times):
        dealt += shuffle(rng)
    columns = [Counter(dealt[position::53]) for position in range(53)]
    expected = times / 53
    cells = [(column[card] - expected) ** 2 / expected for column in columns for card in range(53)]
    freedom = 52 * 52
    return abs(sum(cells) * 52 / 53 - freedom) / (2 * freedom) ** 0.5, max(cells) ** 0.5


@pytest.mark.parametrize("times", [10_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("shuffle", [by_the_rooms_key, by_one_players_seed])
def test_shuffles_are_uniform_by_card_and_position(shuffle, times):
    overall, worst = deviations(shuffle, times)
    assert overall < 4 and worst < 5


def test_that_measure_catches_a_well_known_bad_shuffle():
    assert deviations(badly, 10_000)[0] > 4
