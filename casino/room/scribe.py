"""A process that writes one download: its pickled writer comes on stdin, and the file goes to stdout."""

import logging
import os
import pickle
import sys

import django

if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    django.setup()
    sys.excepthook = lambda _, error, __: logging.getLogger("scribe").error("A download failed.", exc_info=error)
    sys.stdout.buffer.writelines(pickle.load(sys.stdin.buffer)())
