import gc

import pytest

from casino.core.console import garbage


@pytest.fixture
def collections_after(monkeypatch):
    """The sizes at which it collects everything, of those given. A size is in blocks, of which 1,000 are frozen."""
    blocks, collected, thresholds = [1000], [], gc.get_threshold()
    monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda: blocks[-1])
    monkeypatch.setattr(gc, "collect", lambda generation: generation == 2 and collected.append(blocks[-1]))
    monkeypatch.setattr(garbage, "COUNT_EVERY", 1)
    collector = garbage.Collector()
    gc.set_threshold(*thresholds)

    def run(*counts):
        collected.clear()
        for count in counts:
            blocks.append(count)
            collector.collect()
        return collected

    run(1400)
    return run


def test_a_process_that_keeps_its_size_is_never_stopped(collections_after):
    assert collections_after(*[1450, 1400, 1490] * 100) == []


def test_growth_by_a_quarter_is_collected_once(collections_after):
    assert collections_after(1480, 1520, 1530, 1600, 1700) == [1520, 1700]


def test_growth_counts_from_the_smallest_size_since(collections_after):
    assert collections_after(1100, 1130) == [1130]
