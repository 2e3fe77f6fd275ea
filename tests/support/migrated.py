"""An empty room's database to start from. Migrating takes many seconds, so the result is kept between runs."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from harness.temp_servers import program

ROOT = Path(__file__).resolve().parents[2]
KEPT = ROOT / ".pytest_cache" / "migrated"
# Django's own command, since the room's would tie the database to a secret key.
MIGRATE = """
import django
from django.core.management import call_command
from django.core.management.commands import migrate
django.setup()
call_command(migrate.Command(), verbosity=0)
django.db.connection.close()
"""


def copy_migrated(database):
    """Puts an SQLite database at that path."""
    with _kept("sqlite3") as kept:
        if not kept.exists():
            with tempfile.TemporaryDirectory(dir=KEPT) as folder:
                _migrate(STEELWHEEL_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
                Path(folder, "room.sqlite3").rename(kept)
        shutil.copy(kept, database)


def load_migrated(url):
    """Fills a new PostgreSQL database. Where no installed pg_dump can read the server, it migrates every time."""
    with _kept("sql") as kept:
        if kept.exists():
            subprocess.run(
                [program("psql"), "-qX1", "-vON_ERROR_STOP=1", "-o", os.devnull, "-f", kept, url], check=True
            )
            return
        _migrate(DATABASE_URL=url)
        if pg_dump := program("pg_dump"):
            dumped = subprocess.run([pg_dump, "--no-owner", "--no-privileges", url], capture_output=True, check=False)
            if dumped.returncode == 0:
                kept.write_bytes(dumped.stdout)


@contextmanager
def _kept(extension):
    """The file for today's migrations, which may not exist yet. Other workers wait for it."""
    KEPT.mkdir(parents=True, exist_ok=True)
    kept = KEPT / f"{_fingerprint()}.{extension}"
    with FileLock(KEPT / f"{extension}.lock"):
        for outdated in set(KEPT.glob(f"*.{extension}")) - {kept}:
            outdated.unlink()
        yield kept


def _fingerprint():
    """Changes with anything that could change what the migrations make."""
    patterns = ["constraints.txt", "casino/core/db/frozen/*.py", "casino/core/db/sqlite/base.py"]
    patterns += [f"{package}/**/migrations/*.py" for package in ("casino", "gameplay", "tables")]
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        digest.update(bytes(path.relative_to(ROOT)) + path.read_bytes())
    return digest.hexdigest()


def _migrate(**variables):
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "casino.settings"} | variables
    subprocess.run([sys.executable, "-c", MIGRATE], cwd=ROOT, env=env, check=True)
