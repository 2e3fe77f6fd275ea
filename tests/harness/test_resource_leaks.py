import pytest

from harness.resource_leaks import trends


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
