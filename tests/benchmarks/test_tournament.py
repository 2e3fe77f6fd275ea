import pytest

from tests.benchmarks.runs import run


@pytest.mark.slow
def test_a_tournament_is_played_through_the_real_server_to_its_payouts():
    figures = run("tournament", "--players", 20, "--game", "declare")
    assert (figures["paid_equals_pool"], figures["audit_ok"], figures["refusals"]) == (True, True, 0)
    assert figures["moves"] > 0
