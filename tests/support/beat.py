from functools import cache

from casino.celery import app
from casino.clock import conditions, room_time


@cache
def _tasks():
    app.loader.import_default_modules()
    return {name: app.tasks[entry["task"]] for name, entry in app.conf.beat_schedule.items()}


def run_task(name):
    _tasks()[name]()


def with_work():
    """The names of the schedule's entries whose conditions hold, besides SQLite's checkpoint."""
    asked = {name: task.only_if for name, task in _tasks().items() if hasattr(task, "only_if") and name != "log"}
    return {
        name for name, holds in zip(asked, conditions.ask([*asked.values()], room_time.time()), strict=True) if holds
    }
