import io
import sys

import pytest
from django.core.management import call_command

from casino.core.console import progress
from casino.ops.audit.room import audit


class Stream(io.StringIO):
    def __init__(self, terminal):
        super().__init__()
        self.isatty = lambda: terminal


@pytest.mark.parametrize("terminal", [True, False])
def test_a_command_shows_progress_at_a_terminal_and_the_rooms_own_audit_never_does(db, monkeypatch, terminal):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stderr := Stream(terminal))
    audit()
    assert stderr.getvalue() == ""
    call_command("audit", stdout=io.StringIO())
    assert ("Checking the ledger:   0%" in stderr.getvalue()) == terminal
