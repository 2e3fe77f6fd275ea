"""What the fork server imports once, so that no start of a server pays for it. Nothing here opens a connection."""

import gc
import os
import select
import time
from importlib import import_module

import django
from django.core.management import get_commands, load_command_class
from django.db.migrations.loader import MigrationLoader
from django.urls import reverse

MODULES = ("casino.urls", "gameplay.realtime.consumers", "h11", "celery.bin.celery", "celery.apps.worker")


def _sleep(seconds: float) -> None:
    select.select([], [], [], seconds)


if "FAKETIME_TIMESTAMP_FILE" in os.environ:  # under libfaketime 0.9.10 Python's own sleep fails
    time.sleep = _sleep  # type: ignore[assignment]

django.setup()
for module in MODULES:
    import_module(module)
import_module("casino.celery").app.loader.import_default_modules()
for command in ("serve", "migrate"):
    load_command_class(get_commands()[command], command)
MigrationLoader(None)
reverse("wallet")  # compiles every route
gc.freeze()
