"""A process that writes one download: its pickled writer comes on stdin, and the file goes to stdout."""

import logging
import os
import pickle
import sys
import time
from contextlib import suppress

import django

FULL_PRIORITY_SECONDS = 2  # of CPU, so that a busy machine still starts every file and finishes most
NICENESS = 10  # in those seconds: about a tenth of a core that the tables want too


def lower_priority() -> None:
    """Makes this process run only when the CPU is idle. With `nice` alone it would still slow the tables."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may refuse
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
    django.setup()
    logger = logging.getLogger("export_worker")
    sys.excepthook = lambda _, error, __: logger.error("A download failed.", exc_info=error)
    for piece in pickle.load(sys.stdin.buffer)():
        sys.stdout.buffer.write(piece)
        if time.process_time() > FULL_PRIORITY_SECONDS:
            lower_priority()
