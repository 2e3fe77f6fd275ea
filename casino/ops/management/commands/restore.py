from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from casino.core.console.commands import RoomCommand, file_errors
from casino.core.console.progress import showing_progress
from casino.core.db.storage import exclusive_use
from casino.ops.backup.lost_secrets import LostSecrets
from casino.ops.backup.services import Restored, restore

SINCE = (
    "If it ran on after that, redo any self-exclusions, bars, changed passwords, "
    "and revoked links and keys before serving it."
)


class Command(RoomCommand):
    help = "Loads a backup into an empty room that is not being served, and audits it. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")
        parser.add_argument("--despite-audit", action="store_true", help="keep the room even if it fails the audit")
        parser.add_argument(
            "--hands",
            choices=["call-off", "resume"],
            help="what becomes of hands in progress (default: they resume only from a stopped room's backup)",
        )

    def handle(self, *, file: Path, despite_audit: bool, hands: str | None, **options: Any) -> None:
        with file_errors(file), exclusive_use(), showing_progress():
            restored = restore(path=file, despite_audit=despite_audit, resume=hands == "resume" if hands else None)
        lines = [f"Restored the room as of {restored.header.taken_at}.", str(restored.report), SINCE]
        lines.append("Everyone must sign in again, and invitations that need no approval are revoked.")
        self.stdout.write("\n".join([*lines, *_hands(restored), *_losses(restored.lost)]))


def _hands(restored: Restored) -> Iterator[str]:
    if restored.hands and restored.called_off_because:
        yield f"Hands called off, with every chip returned: {restored.hands:,}, because {restored.called_off_because}."
    elif restored.hands:
        yield (
            f"Hands in progress that will resume: {restored.hands:,}. "
            "If the room has played on since, restore into another empty room with --hands call-off."
        )


def _losses(lost: LostSecrets) -> Iterator[str]:
    if any(lost):
        yield "This room does not have the backup's secret key. The books are whole, but:"
        if lost.tables:
            yield f"  Any hand in progress was called off, with every chip returned. Tables: {_listed(lost.tables)}."
        if lost.two_factor:
            yield f"  Two-factor sign-in is off, and must be set up again, for: {', '.join(lost.two_factor)}."
        if lost.only_passkeys:
            yield f"  Passkeys work, but no app's codes or recovery codes, for: {', '.join(lost.only_passkeys)}."
        if lost.webhooks:
            yield f"  Webhooks are switched off until their receivers have their new secrets: {_listed(lost.webhooks)}."
        if lost.group_chats:
            yield f"  Group chats are removed, and must be added again: {lost.group_chats}."
        yield "To lose none of this, restore into another empty room with the old key in SECRET_KEY_FALLBACKS."


def _listed(ids: list[int]) -> str:
    return ", ".join(map(str, ids))
