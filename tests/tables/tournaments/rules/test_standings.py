import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables.tournaments.rules.standings import SCHEMES, Finish, Scoring, race, scores, table, to_beat

PLACES = Scoring(SCHEMES["places"])


def event(*players):
    return [Finish(pk, place) for place, pk in enumerate(players, 1)]


def ranks(lines):
    return [(line.player_id, line.rank, line.points) for line in lines]


@pytest.mark.parametrize(
    ("scheme", "points"), [("places", [25, 18, 0]), ("field", [35, 24, 10]), ("outlasted", [12, 11, 1])]
)
def test_each_scheme_in_a_field_of_twelve(scheme, points):
    assert [Scoring(SCHEMES[scheme]).points(place, 12) for place in (1, 2, 12)] == points


def test_a_re_entry_scores_once_with_all_its_knockouts_and_a_removed_player_not_at_all():
    finishes = [Finish(1, 4, knockouts=1), Finish(2, 2), Finish(3, 3, removed=True), Finish(1, 1, knockouts=2)]
    found = scores(finishes, PLACES._replace(for_playing=5, for_knockout=2))
    assert {pk: score.points for pk, score in found.items()} == {1: 25 + 5 + 6, 2: 18 + 5}


def test_equal_points_go_by_wins_and_then_share_a_rank():
    outlasted = Scoring(SCHEMES["outlasted"])
    assert ranks(table([event(1, 2, 3), event(3, 2, 1)], outlasted)) == [(1, 1, 4), (3, 1, 4), (2, 3, 4)]


def test_only_the_best_results_count_and_one_more_must_beat_the_worst_of_them():
    leader, second, _ = table([event(1, 2, 3), event(1, 3, 2), event(2, 1, 3)], PLACES._replace(best=2))
    assert (leader.points, second.points, second.counted(2)) == (50, 43, {0, 2})
    assert list(race(second, 3, best=2)) == [18, 33, 43]
    assert [to_beat(second, best) for best in (0, 2, 3, 4)] == [0, 18, 15, 0]


@given(
    st.lists(st.permutations(range(6)).flatmap(lambda order: st.integers(2, 6).map(lambda n: order[:n])), min_size=1),
    st.builds(Scoring, st.sampled_from(list(SCHEMES.values())), st.integers(0, 5), st.just(0), st.integers(0, 4)),
)
def test_the_table_agrees_with_the_race_whatever_the_order_of_events(orders, scoring):
    events = [event(*order) for order in orders]
    lines = table(events, scoring)
    assert ranks(lines) == ranks(table(events[::-1], scoring))
    for line in lines:
        totals = list(race(line, len(events), scoring.best))
        assert totals == sorted(totals)
        assert totals[-1] == line.points == sum(line.scores[at].points for at in line.counted(scoring.best))
        assert line.rank == 1 + sum((other.points, other.wins) > (line.points, line.wins) for other in lines)
