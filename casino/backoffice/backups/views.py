from typing import Any

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.downloads import send_stored
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_message
from casino.live.feeds import Feed
from casino.ops.auto_backup import folder, nightly
from casino.ops.auto_backup.models import BackupStatus
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can


def _stored(request: HttpRequest) -> dict[str, Any]:
    status = BackupStatus.current()  # before the folder, which then holds whatever this calls done
    found = folder.backups()
    return {
        "status": status,
        "backups": found,
        "under_way": nightly.due(status),
        "is_old": nightly.is_old(status),
        "old_days": nightly.OLD.days,
        "is_missing": status.succeeded_at and not folder.has_one_since(status.succeeded_at),
    }


STORED = Feed("backups", "backoffice/backups_feed.html", _stored, needs=(Can.MANAGE_SETTINGS,), seconds=2)


@requires(Can.MANAGE_SETTINGS)
def backups(request: PlayerRequest) -> HttpResponse:
    context = {
        "feed": STORED.embed(request),
        "last_download": nightly.last_download(),
        "nightly_kept": settings.BACKUPS_KEPT,
        "others_kept": folder.OTHERS_KEPT,
        "folder": settings.BACKUP_DIR,
        "key_file": settings.EMBEDDED and settings.SECRET_KEY_FILE,
    }
    return render(request, "backoffice/backups.html", context)


@requires(Can.MANAGE_SETTINGS)
@require_POST
def back_up_now(request: PlayerRequest) -> HttpResponse:
    asked = nightly.ask_for_backup(actor=request.user)
    report(request, asked, "You asked for a backup.", "A backup was already under way.")
    return redirect("backups")


@requires(Can.MANAGE_SETTINGS)
@reauthentication_required  # type: ignore[untyped-decorator]
def download_backup(request: PlayerRequest, backup_name: str) -> HttpResponseBase:
    with refusal_as_message(request):
        backup = nightly.find(backup_name)
        if request.method != "POST":
            return render(request, "backoffice/download_backup.html", {"backup": backup})
        file = nightly.open_for_download(backup=backup, actor=request.user)
        return send_stored(request, file, name=f"steelwheel-{backup_name}", content_type="application/gzip")
    return redirect("backups")
