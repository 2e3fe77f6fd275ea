import json
import re
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from casino.core.console.progress import progress, showing_progress
from gameplay import phh

MAX_MEGABYTES = 32
MAX_UNREADABLE = 10_000
TERMINAL_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Command(BaseCommand):
    help = "Plays PHH hand records through the rules, tells each hand's story and says where a record disagrees."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a .phh file of one hand, or a .phhs file of several")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one line of JSON for each hand")

    def handle(self, *args: Any, file: Path, as_json: bool, **options: Any) -> None:
        count, faulty, self.unreadable = 0, [], 0
        try:
            content = _content_of(file)
            with nullcontext() if self.stdout.isatty() else showing_progress():  # the printed hands show progress
                for heading, table in progress(phh.hands_in(content), "Replaying", content.count(b"starting_stacks")):
                    count += 1
                    if not self.report(heading, table, as_json):
                        faulty.append(heading)
                    if self.unreadable > MAX_UNREADABLE:
                        raise phh.BadRecord(f"Over {MAX_UNREADABLE:,} of its hands cannot be read.")
            if not (faulty or as_json):
                self.stdout.write(f"Hands replayed: {count}. No record disagrees.")
        except phh.BadRecord as error:
            raise CommandError(
                _escape_controls(f"Cannot replay {'the rest of ' * bool(count)}{file}. {error}")
            ) from None
        except BrokenPipeError:  # as under `| head`
            raise SystemExit(1) from None
        if faulty:
            listed = _escape_controls(", ".join(faulty[:20]) + (", ..." if len(faulty) > 20 else ""))
            raise CommandError(f"Hands that disagree or cannot be read ({len(faulty)} of {count}): {listed}")

    def report(self, heading: str, table: object, as_json: bool) -> bool:
        """Prints one hand, and says whether its record is sound."""
        try:
            played = phh.replay(phh.read(table))
        except phh.BadRecord as error:
            self.unreadable += 1
            summary: dict[str, object] = {"unreadable": True, "reason": str(error)}
            narration, faults = [], [f"Unreadable: {error}"]
        else:
            summary, narration = _summary(played), [] if as_json else list(phh.tell(played))
            faults = [f"Disagrees: {disagreement}" for disagreement in played.disagreements]
        if as_json:
            self.stdout.write(json.dumps({"hand": heading, **summary}))
            for fault in faults:
                self.stderr.write(_escape_controls(f"Hand {heading}. {fault}"))
        else:
            lines = [f"Hand {heading}", *(f"  {line}" for line in (*narration, *faults))]
            self.stdout.write("\n".join(map(_escape_controls, lines)) + "\n\n")
        return not faults


def _content_of(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise phh.BadRecord(f"{error.strerror}.") from None
    if len(content) > MAX_MEGABYTES * 10**6:
        raise phh.BadRecord(f"It is larger than {MAX_MEGABYTES} MB: split it into smaller files.")
    return content


def _summary(played: phh.Replay) -> dict[str, object]:
    if played.refusal:
        return {"illegal_action": played.refusal.position, "reason": played.refusal.reason}
    if played.result:
        return {"finishing_stacks": list(played.result.stacks.values()), "rake": played.result.rake}
    return {"unfinished": True, "reason": played.waiting_for}


def _escape_controls(text: str) -> str:
    """Spells out the characters that would move the cursor, start a line or turn text around."""
    return TERMINAL_CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
