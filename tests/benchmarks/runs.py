import json
import subprocess
import sys

from tests.support.live_room import ROOT

UNHARMED = {"lost_actions": 0, "doubled_actions": 0, "timeouts": 0, "missing_hands": 0, "audit_ok": True}


def run(benchmark, *arguments):
    """Its figures, and its exit status as `status`."""
    command = [sys.executable, "-m", f"benchmarks.{benchmark}", "--json", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout) | {"status": done.returncode}


def assert_unharmed(figures):
    assert {name: figures[name] for name in UNHARMED} == UNHARMED
    assert figures["acknowledged_actions"] > 0
    assert figures["status"] == 0, figures
