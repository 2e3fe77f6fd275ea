"""Whether a backup's hands may resume: only if its room was stopped, and is not known to have run since."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db.models import Max, Model

from casino.core.db.storage import is_in_use, last_start

from .archive import Header, Source

SILENT_SECONDS = 5  # a running room leaves several heartbeats a second
RUNNING = "the room was running when the backup was taken"


def this_room(*, plays_on: bool) -> Source:
    """Describes the room for a backup. The last start is read first, so that a server starting meanwhile is noticed."""
    folder, start = (str(settings.DATA_DIR), last_start(settings.DATA_DIR)) if settings.EMBEDDED else ("", "")
    return Source(stopped=not (plays_on or is_in_use()), folder=folder, last_start=start)


def call_off_reason(header: Header, loaded: Mapping[str, type[Model]]) -> str:
    """Why the hands must be called off. Empty if they may resume."""
    taken_at, source = datetime.fromisoformat(header.taken_at), header.source
    if source is None:  # 0.1.0 did not say
        return RUNNING if taken_at.timestamp() - _last_heartbeat(loaded) < SILENT_SECONDS else ""
    if not source.stopped:
        return RUNNING
    if source.folder and last_start(Path(source.folder)) not in ("", source.last_start):
        return "the room has been served since the backup was taken"
    return ""


def _last_heartbeat(loaded: Mapping[str, type[Model]]) -> float:
    columns = {"gameplay.clock": "swept_at", "gameplay.pulse": "seen_at"}
    beats = (
        loaded[label]._base_manager.aggregate(last=Max(column, default=0.0))["last"]
        for label, column in columns.items()
        if label in loaded
    )
    return float(max(beats, default=0))
