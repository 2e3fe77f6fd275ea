"""The backup before a migration. It uses no table of today's, since the database is behind the code."""

from pathlib import Path

from django.conf import settings

from casino.core.errors import Refused
from casino.ops.backup.services import is_set_up

from . import folder


def back_up_first() -> Path | None:
    """Returns the file, or None if backups are off or the room has nothing to lose."""
    if not (settings.BACKUPS_KEPT and is_set_up()):
        return None
    try:
        with folder.locked():
            return folder.add(folder.Kind.UPGRADE)
    except Refused as reason:
        raise Refused(
            f"The room could not be backed up, so nothing was migrated. {reason}\n"
            "Put that right, or name another folder in STEELWHEEL_BACKUP_DIR. "
            "To migrate without a backup, set STEELWHEEL_BACKUPS_KEPT=0 for one run."
        ) from None
