import pytest

from tests.benchmarks.runs import assert_unharmed, run


@pytest.mark.slow
def test_an_embedded_room_is_unharmed_by_being_killed_and_stalled():
    assert_unharmed(run("chaos", "--embedded", "--faults", 9))


@pytest.mark.slow
def test_an_outage_times_players_out_when_lost_time_is_not_given_back():
    figures = run("chaos", "--embedded", "--faults", 1, "--no-give-back")
    assert figures["timeouts"] > 0
    assert (figures["lost_actions"], figures["status"]) == (0, 1)
