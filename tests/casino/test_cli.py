"""What every command does, whichever it is."""

import os
import subprocess
import sys

import pytest

from casino import cli
from tests.support.installation import Installation


@pytest.mark.parametrize(
    ("command", "named"),
    [("audit --json", True), ("backup file", True), ("backup --help", False), ("replay file", False), ("", False)],
)
def test_a_command_names_its_room_on_stderr(command, named, settings, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["steelwheel", *command.split()])
    monkeypatch.setattr(os, "umask", lambda mask: 0)
    monkeypatch.setattr(cli, "execute_from_command_line", lambda arguments: None)
    cli.main()
    assert capsys.readouterr() == ("", f"Using {settings.WHICH_ROOM}.\n" * named)


@pytest.mark.slow
@pytest.mark.parametrize("program", [["steelwheel"], [sys.executable, "-m", "django"]])
def test_any_command_leaves_the_database_private_and_mends_one_that_was_not(program, tmp_path):
    room = Installation(tmp_path, DJANGO_SETTINGS_MODULE="casino.settings")
    room.data.mkdir(mode=0o755)
    (room.data / "secret-key").write_text("k" * 60)
    database = room.data / "room.sqlite3"
    for _ in ("made", "mended"):
        subprocess.run([*program, "showmigrations"], cwd=room.cwd, env=room.env, umask=0o022, check=True)
        assert {path.stat().st_mode & 0o777 for path in room.data.iterdir()} == {0o600}
        database.chmod(0o644)
