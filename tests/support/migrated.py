"""A migrated SQLite database to start from. Migrating takes many seconds, so the result is kept between runs."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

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
    """Puts an empty room's database at that path."""
    KEPT.mkdir(parents=True, exist_ok=True)
    kept = KEPT / f"{_fingerprint()}.sqlite3"
    with FileLock(KEPT / "lock"):
        if not kept.exists():
            for outdated in KEPT.glob("*.sqlite3"):
                outdated.unlink()
            _migrate(kept)
        shutil.copy(kept, database)


def _fingerprint():
    """Changes with anything that could change what the migrations make."""
    patterns = ["constraints.txt", "casino/core/db/frozen/*.py", "casino/core/db/sqlite/base.py"]
    patterns += [f"{package}/**/migrations/*.py" for package in ("casino", "gameplay", "tables")]
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        digest.update(bytes(path.relative_to(ROOT)) + path.read_bytes())
    return digest.hexdigest()


def _migrate(database):
    with tempfile.TemporaryDirectory(dir=KEPT) as folder:
        own = {"DJANGO_SETTINGS_MODULE": "casino.settings", "STEELWHEEL_DATA_DIR": folder}
        env = os.environ | own | {"DATABASE_URL": "", "REDIS_URL": ""}
        subprocess.run([sys.executable, "-c", MIGRATE], cwd=ROOT, env=env, check=True)
        Path(folder, "room.sqlite3").rename(database)
