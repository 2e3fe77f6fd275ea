"""Writes a backup in a process of its own. In a thread it would take the interpreter's time from the tables."""

import os
import signal
import sys
import threading
from subprocess import PIPE, Popen, TimeoutExpired

from django.db import connection

from casino.core.db.storage import use_one_connection
from casino.core.errors import Refused, describe
from casino.core.http.export_worker import FULL_PRIORITY_SECONDS, lower_priority

from . import folder

MAX_HOURS = 6
PROGRAM = f"import django; django.setup(); from {__name__} import main; main()"


def run(kind: folder.Kind) -> None:
    """Waits for the process, and refuses with its reason if it fails."""
    connection.close()  # a long wait must not keep one from the pool
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"}
    try:
        process = Popen([sys.executable, "-P", "-c", PROGRAM, kind], stdin=PIPE, stdout=PIPE, env=env)
    except OSError as error:
        raise Refused(f"Its process could not start: {error.strerror}.") from None
    with process:
        assert process.stdout
        try:
            if status := process.wait(MAX_HOURS * 3600):
                raise Refused(process.stdout.read().decode() or f"Its process ended with status {status}.")
        except TimeoutExpired:
            raise Refused(f"It had not finished after {MAX_HOURS} hours.") from None
        finally:
            process.kill()


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform == "linux":
        signal.signal(signal.SIGPROF, lambda *_: lower_priority())
        signal.setitimer(signal.ITIMER_PROF, FULL_PRIORITY_SECONDS)
    use_one_connection()
    try:
        folder.add(folder.Kind(sys.argv[1]))
    except Exception as error:
        print(describe(error)[:1000], end="")
        sys.exit(1)
    finally:
        if sys.platform == "linux":  # or the signal could kill the process as Python shuts down
            signal.setitimer(signal.ITIMER_PROF, 0)


def _exit_with_parent() -> None:
    """Nothing is ever sent, so the read ends only when the parent does."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
