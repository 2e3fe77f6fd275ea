"""A process that writes one download: its pickled writer comes on stdin, and the file goes to stdout."""

import logging
import os
import pickle
import sys
import time
from contextlib import suppress

import django

EAGER_SECONDS = 2  # of CPU, so that a busy machine still starts every file and finishes most


def give_way() -> None:
    """From now on it runs only when nothing else would. A mere `nice` doubled the tables' slowest answers."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may refuse
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


if __name__ == "__main__":
    django.setup()
    sys.excepthook = lambda _, error, __: logging.getLogger("scribe").error("A download failed.", exc_info=error)
    for piece in pickle.load(sys.stdin.buffer)():
        sys.stdout.buffer.write(piece)
        if time.process_time() > EAGER_SECONDS:
            give_way()
