import pytest

from tests.benchmarks.runs import assert_unharmed, run

KINDS = ("web", "stopped room", "disk", "jump the clock forward")


@pytest.mark.slow
def test_an_embedded_room_is_unharmed_by_being_killed_stalled_and_restored():
    figures = run("chaos", "--embedded", "--faults", 6, *(f"--only={words}" for words in KINDS))
    assert_unharmed(figures)
    assert figures["restores"] == 1


@pytest.mark.slow
def test_an_outage_times_players_out_when_lost_time_is_not_given_back():
    figures = run("chaos", "--embedded", "--faults", 1, "--no-give-back")
    assert figures["timeouts"] > 0
    assert (figures["lost_actions"], figures["status"]) == (0, 1)
