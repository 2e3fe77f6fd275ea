"""The `steelwheel` command, which is also `manage.py`."""

import os
import sys
from importlib import metadata

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    """Runs a management command. With `--demo`, any command works on the demo room."""
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own
        print(f"Steelwheel {metadata.version('steelwheel')}")
        return
    if any(metadata.distributions(name="tables")):
        sys.exit("PyTables and Steelwheel both have a package named `tables`. Give Steelwheel its own environment.")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
    if "--demo" in sys.argv:
        os.environ["STEELWHEEL_DEMO"] = "true"
    try:
        if settings.EMBEDDED and sys.argv[1:2] == ["migrate"]:
            settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    except ImproperlyConfigured as reason:
        sys.exit(str(reason))
    execute_from_command_line([argument for argument in sys.argv if argument != "--demo"])
