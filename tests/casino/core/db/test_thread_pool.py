import asyncio
from concurrent.futures import ThreadPoolExecutor

from casino.core.db.thread_pool import Batcher


def submit_all(work, items):
    async def submit():
        batcher = Batcher(work, most=3)
        return await asyncio.gather(*map(batcher.submit, items), return_exceptions=True)

    with ThreadPoolExecutor(1) as thread:  # the browser tests keep a loop running in this one
        return thread.submit(asyncio.run, submit()).result()


def test_items_that_arrive_together_share_a_batch_and_get_their_own_results():
    batches = []
    assert submit_all(lambda items: batches.append(items) or [-item for item in items], range(5)) == [0, -1, -2, -3, -4]
    assert batches == [[0, 1, 2], [3, 4]]


def test_a_failed_batch_fails_everyone_who_waits():
    assert [type(result) for result in submit_all(lambda items: 1 / 0, range(5))] == [ZeroDivisionError] * 5


def test_only_a_shared_batch_that_leaves_no_full_one_waiting_is_followed_by_a_pause(monkeypatch):
    pauses = []

    async def pause(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", pause)
    submit_all(list, range(7))  # in batches of 3, 3 and 1
    assert len(pauses) == 1
