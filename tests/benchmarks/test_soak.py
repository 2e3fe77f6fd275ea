import pytest

from tests.benchmarks.runs import run


@pytest.mark.slow
def test_every_kind_of_load_reaches_the_real_server_without_an_error():
    figures = run("soak", "--minutes", 0.3, "--think", 0.1)
    assert (figures["what_failed"], figures["errors"], figures["audit_ok"]) == ([], 0, True)
    kinds = ["hands", "tournaments", "reconnections", "customers", "pages", "api_reads", "api_writes", "feed_entries"]
    assert [kind for kind in kinds if not figures.get(kind)] == []
    assert figures["web1_mb"]["end"] > 10
    assert figures["status"] == (not figures["flat"])  # so short a run is still warming up
