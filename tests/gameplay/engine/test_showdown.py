import pytest
from msgspec.structs import replace

from gameplay.engine import VARIANTS, Award, Call, Declare, Fold, Pot, Raise, settle

from .hands import after, checked_down, dealt

WHEEL, SEVEN_LOW, KINGS_FULL, QUEENS_UP = "As 2d 3c 4h 5s", "Ad 2h 3s 5c 7d", "Ks Kd Kc 9h 9s", "Qs Qc Jc Jh Ts"


def only_pot(hand):
    (pot,) = settle(checked_down(hand)).pots
    return pot


def declared(holdings, choices):
    return only_pot(after(checked_down(dealt(*holdings, game="declare")), *map(Declare, choices.split())))


def test_a_split_pot_gives_its_rake_hands_jokers_and_odd_chip():
    assert only_pot(dealt("Ad 2h 3s 7d Jk", KINGS_FULL, QUEENS_UP, rake=(500, 3))) == Pot(
        amount=30,
        rake=1,
        seats=[1, 2, 3],
        awards=[Award(2, "high", 15, 1, "full house, kings over nines"), Award(1, "low", 14, 0, "7-4-3-2-A", "a four")],
    )


def test_a_scoop_names_both_hands_and_both_jokers():
    assert only_pot(dealt("3c 4d 5h 6s Jk", QUEENS_UP)).awards == [
        Award(1, "both", 20, 0, "straight, seven high and 6-5-4-3-A", "a seven for high and an ace for low")
    ]


def test_high_takes_all_without_a_low_and_says_so():
    pot = only_pot(dealt(KINGS_FULL, QUEENS_UP))
    assert pot.awards == [Award(1, "high", 20, 0, "full house, kings over nines")]
    assert pot.note == "No hand qualifies for low, so high takes all."


def test_a_kicker_that_decides_is_spelled_out():
    (award,) = only_pot(dealt("Ks Kd Jc 8h 2s", "Kc Kh 3d Js 8s")).awards
    assert (award.seat, award.hand) == (2, "pair of kings (K-K-J-8-3)")


def test_odd_chips_in_a_tie_start_left_of_the_button():
    pot = only_pot(dealt("Ts 9d 4c 3h 2s", "As Kd Qc Jh 9s", "Ad Kc Qh Js 9c", ante=5))
    assert pot.awards == [Award(2, "high", 8, 1, "ace high"), Award(3, "high", 7, 0, "ace high")]


def test_an_uncontested_winner_shows_nothing_and_takes_back_the_bet():
    hand = after(dealt(WHEEL, KINGS_FULL, QUEENS_UP, rake=(1000, 50)), Raise(40), Fold(), Fold())
    assert (hand.shown, hand.returned) == ([], (1, 40))
    assert settle(hand).pots == [Pot(30, 0, [1], [Award(1, "uncontested", 30)])]


def test_the_rake_comes_from_the_main_pot_first():
    hand = after(dealt(WHEEL, KINGS_FULL, QUEENS_UP, stacks=[25, 100, 100], rake=(1000, 9)), Call(), Raise(90), Call())
    result = settle(checked_down(hand))
    assert [(pot.amount, pot.rake, pot.seats) for pot in result.pots] == [(75, 7, [1, 2, 3]), (150, 2, [2, 3])]
    assert (result.won, result.rake) == ({1: 34, 2: 182, 3: 0}, 9)


@pytest.mark.parametrize(
    ("holdings", "choices", "awards", "failed", "note"),
    [
        ((WHEEL, SEVEN_LOW, QUEENS_UP), "both low both", [(1, "both", 30)], [3], "won both ways outright."),
        ((WHEEL, SEVEN_LOW, KINGS_FULL), "both low high", [(3, "high", 15), (2, "low", 15)], [1], "wins nothing"),
        ((WHEEL, QUEENS_UP, KINGS_FULL), "both high high", [(3, "high", 30)], [1], "Nobody else declared low"),
        ((WHEEL, SEVEN_LOW, KINGS_FULL), "low low low", [(1, "low", 30)], [], "Nobody declared high"),
        ((WHEEL, SEVEN_LOW, KINGS_FULL), "both both both", [(3, "high", 15), (1, "low", 15)], [], "cards speak"),
    ],
)
def test_a_ruling_on_declarations_is_explained(holdings, choices, awards, failed, note):
    pot = declared(holdings, choices)
    assert [(award.seat, award.half, award.amount) for award in pot.awards] == awards
    assert pot.failed == failed
    assert note in pot.note


def test_a_running_hand_cannot_be_settled():
    with pytest.raises(ValueError, match="not over"):
        settle(dealt(WHEEL, KINGS_FULL))


def test_a_new_variant_needs_only_its_data(monkeypatch):
    nine_or_better = replace(VARIANTS["california"], code="nine", low_qualifier=9)
    monkeypatch.setitem(VARIANTS, "nine", nine_or_better)
    holdings = ("Ks Kd Kc Qh Js", "9s 7d 4c 3h 2s")
    assert settle(checked_down(dealt(*holdings, game="california"))).won == {1: 20, 2: 0}
    assert settle(checked_down(dealt(*holdings, game="nine"))).won == {1: 10, 2: 10}
