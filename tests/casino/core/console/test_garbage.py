from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest

from casino.core.console import garbage


@pytest.fixture
def process(monkeypatch):
    """Its size is in blocks, of which 1,000 are frozen. It has last collected everything at 1,400."""
    process = SimpleNamespace(size=1000, now=1, gc=Mock())
    monkeypatch.setattr(garbage, "sys", SimpleNamespace(getallocatedblocks=lambda: process.size))
    monkeypatch.setattr(garbage, "time", SimpleNamespace(monotonic=lambda: process.now))
    monkeypatch.setattr(garbage, "gc", process.gc)
    process.collector = garbage.Collector()
    assert collects_everything(process, 1400)
    return process


def collects_everything(process, size):
    process.size = size
    process.gc.reset_mock()
    for _ in range(garbage.COUNT_EVERY):
        process.collector.collect()
    assert process.gc.collect.mock_calls.count(call(1)) == garbage.COUNT_EVERY
    return call(2) in process.gc.collect.mock_calls


def test_a_process_that_keeps_its_size_is_stopped_only_once_an_hour(process):
    assert not any(collects_everything(process, size) for size in [1450, 1400, 1490] * 10)
    process.now += 3601
    assert [collects_everything(process, 1400) for _ in range(2)] == [True, False]


def test_growth_by_a_quarter_is_collected_once(process):
    assert [size for size in (1480, 1520, 1530, 1600, 1700) if collects_everything(process, size)] == [1520, 1700]


def test_growth_counts_from_the_smallest_size_since(process):
    assert [size for size in (1100, 1130) if collects_everything(process, size)] == [1130]
