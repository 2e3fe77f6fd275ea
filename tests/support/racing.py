from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from casino.core.errors import Refused


def race(attempt):
    """Runs attempt(0) and attempt(1) at once, and returns how many were not refused."""
    start = Barrier(2)

    def run(number):
        start.wait()
        try:
            return bool(attempt(number))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(run, range(2)))
