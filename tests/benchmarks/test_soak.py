import pytest

from benchmarks.soak.gauges import trends
from tests.benchmarks.runs import run


@pytest.mark.parametrize(
    ("readings", "flat"),
    [
        pytest.param([50, 80, 100, 120] + [121] * 8, True, id="warming up"),
        pytest.param([100] * 23 + [400], True, id="one peak"),
        pytest.param(range(100, 124), False, id="a steady leak"),
    ],
)
def test_only_growth_after_warming_up_is_a_leak(readings, flat):
    assert trends([{"web1_mb": each} for each in readings])["web1_mb"]["flat"] == flat


@pytest.mark.slow
def test_every_kind_of_load_reaches_the_real_server_without_an_error():
    figures = run("soak", "--minutes", 0.3, "--think", 0.1)
    assert (figures["what_failed"], figures["errors"], figures["audit_ok"]) == ([], 0, True)
    kinds = ["hands", "tournaments", "reconnections", "customers", "pages", "api_reads", "api_writes", "feed_entries"]
    assert [kind for kind in kinds if not figures.get(kind)] == []
    assert figures["web1_mb"]["end"] > 10
    assert figures["status"] == (not figures["flat"])  # so short a run is still warming up
