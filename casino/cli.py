"""The `steelwheel` command, which is also `manage.py`."""

import io
import os
import sys
from importlib import metadata

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

NEED_NO_ROOM = {"help", "replay"}


def main() -> None:
    """Runs a management command. With `--demo`, any command works on the demo room."""
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own
        print(f"Steelwheel {metadata.version('steelwheel')}")
        return
    if any(metadata.distributions(name="tables")):
        sys.exit("PyTables and Steelwheel both have a package named `tables`. Give Steelwheel its own environment.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no reason to fail
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
    if "--demo" in sys.argv:
        os.environ["STEELWHEEL_DEMO"] = "true"
    os.umask(0o077)  # whatever a command writes is private from its first byte
    arguments = [argument for argument in sys.argv if argument != "--demo"]
    command = "help" if len(arguments) == 1 or {"-h", "--help"} & set(arguments) else arguments[1]
    try:
        if command not in NEED_NO_ROOM:
            name_the_room()
        if settings.EMBEDDED and command == "migrate":
            settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    except ImproperlyConfigured as reason:
        sys.exit(str(reason))
    execute_from_command_line(arguments)


def name_the_room(**details: object) -> None:
    """Prints which room the command works on, since a missing variable silently selects another."""
    print(f"Using {settings.WHICH_ROOM}.", file=sys.stderr)
