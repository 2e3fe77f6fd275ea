"""The Celery app and beat's schedule. An embedded room runs the same tasks eagerly, inside its server."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from celery.beat import Scheduler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

app = Celery("steelwheel")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@contextmanager
def embedded_beat() -> Iterator[None]:
    stop = threading.Event()

    def beat() -> None:
        scheduler = Scheduler(app)
        while not stop.wait(scheduler.tick()):
            pass

    app.loader.import_default_modules()
    thread = threading.Thread(target=beat, name="clock", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
