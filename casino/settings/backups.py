"""Where the room keeps the backups that it takes itself, and how many."""

import re
from pathlib import Path
from urllib.parse import quote

from django.core.exceptions import ImproperlyConfigured

from .deployment import DATA_DIR, DATABASES, DEMO, EMBEDDED, env

# Rooms on one host must not share a folder, where each would delete the other's backups.
BACKUP_DIR = DATA_DIR / ("backups" if EMBEDDED else f"backups-{quote(DATABASES['default']['NAME'], safe='')}")
if not DEMO and (_named := env("STEELWHEEL_BACKUP_DIR")):
    BACKUP_DIR = Path(_named).expanduser().resolve()

_kept = "0" if DEMO else env("STEELWHEEL_BACKUPS_KEPT").strip() or "7"
if not re.fullmatch("[0-9]{1,4}", _kept):
    raise ImproperlyConfigured("STEELWHEEL_BACKUPS_KEPT must be a number of nightly backups, or 0 to take none.")
BACKUPS_KEPT = int(_kept)
