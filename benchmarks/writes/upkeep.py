"""Backups and the new commands. Each has a process of its own, whose start is part of its cost."""

import os
import subprocess
import sys

from django.conf import settings
from django.test import override_settings

from casino.ledger.models import Entry
from casino.ops.auto_backup.models import BackupStatus
from casino.players.models import Player

from ..room import ROOT
from .club import Club, at, require


def backup(club: Club) -> None:
    with override_settings(BACKUPS_KEPT=1):
        club.post("ask for a backup", club.host, at("back_up_now"))
        done = BackupStatus.objects.filter(requested=False, failed_at=None)
        club.task("back up", "backup", done.exists, Entry.objects.count())


def commands(club: Club) -> None:
    name = club.name("manager")
    _run(club, 1, "createsuperuser", "--noinput", "--username", name)
    require(Player.objects.filter(username=name, role="manager").exists(), "createsuperuser")
    own, other = settings.SECRET_KEY, settings.SECRET_KEY[::-1]
    for new, old in [(other, own), (own, other)]:
        if settings.EMBEDDED:
            settings.SECRET_KEY_FILE.write_text(new)
        said = _run(club, len(club.members), "reencrypt", SECRET_KEY=new, SECRET_KEY_FALLBACKS=old)
        require("again: 0." not in said, said)


def _run(club: Club, job: int, name: str, *arguments: str, **environment: str) -> str:
    command = [sys.executable, "-m", "django", name, *arguments]
    with club.meter.timing("command", name, job):
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=False
        )
    require(not done.returncode, done.stderr)
    return done.stdout
