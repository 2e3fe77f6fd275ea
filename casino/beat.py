"""Beat's scheduler. It keeps no file, and builds no backlog while the workers are away."""

from typing import Any

from celery import beat

MAX_WAITING = 100
SOON_SECONDS = 60


class Scheduler(beat.Scheduler):
    def apply_async(self, entry: Any, producer: Any = None, advance: bool = True, **kwargs: Any) -> Any:
        """Skips a task that will soon be due again if its queue is long, so that a worker that returns is current."""
        if producer and entry.schedule.is_due(entry.schedule.now()).next <= SOON_SECONDS:
            queue = entry.options.get("queue", self.app.conf.task_default_queue)
            if producer.channel.queue_declare(queue).message_count >= MAX_WAITING:
                return None
        return super().apply_async(entry, producer, advance, **kwargs)
