"""Celery. No task's result is kept and none is retried: the next tick finds whatever is still due."""

import ssl
from typing import Any

from .deployment import DEMO, EMBEDDED, REDIS_PREFIX, REDIS_URL

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = {"global_keyprefix": REDIS_PREFIX, "socket_timeout": 5, "socket_keepalive": True}
# Or a worker exits if Redis goes away before it has acknowledged a task. A lost task does no harm.
CELERY_BROKER_TRANSPORT_OPTIONS["ack_emulation"] = False
CELERY_BROKER_TRANSPORT_OPTIONS["polling_interval"] = 3  # seconds, but a task ends the wait at once
if REDIS_URL.startswith("rediss:"):
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED}  # kombu would take any certificate
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_ALWAYS_EAGER = EMBEDDED
CELERY_TASK_IGNORE_RESULT = True
# Whatever waits on the outside world goes to "slow", which has its own worker, or a thread a task when embedded.
CELERY_TASK_QUEUES: dict[str, dict[str, Any]] = {"celery": {}, "slow": {"exchange": "slow", "routing_key": "slow"}}
CELERY_BEAT_SCHEDULER = "casino.clock.beat:Scheduler"
# Each is sent at this pace while it has work: see casino/clock/beat.py.
# None has `expires`, which Celery reckons by the system clock. The scheduler keeps the queues short instead.
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "tick": {"task": "gameplay.runtime.tasks.run_tick", "schedule": 0.2},
    "restricted": {"task": "casino.offboarding.tasks.unseat_restricted_players", "schedule": 5},
    "payouts": {"task": "tables.tournaments.tasks.pay", "schedule": 1},
    "entrants": {"task": "tables.tournaments.tasks.withdraw_restricted_players", "schedule": 10},
    "schedule": {"task": "gameplay.runtime.tasks.run_schedule", "schedule": 1},
    "journal": {"task": "casino.accounting.rollup.tasks.update_books", "schedule": 1, "options": {"queue": "slow"}},
    "mail": {"task": "casino.notifications.tasks.send_mail", "schedule": 5, "options": {"queue": "slow"}},
    "links": {"task": "casino.membership.tasks.mail_links", "schedule": 5, "options": {"queue": "slow"}},
    "webhooks": {"task": "casino.accounting.webhooks.tasks.deliver", "schedule": 2, "options": {"queue": "slow"}},
    "deliveries": {
        "task": "casino.accounting.webhooks.tasks.forget_old_deliveries",
        "schedule": 600,
        "options": {"queue": "slow"},
    },
    "turns": {"task": "gameplay.runtime.tasks.push_turns", "schedule": 1, "options": {"queue": "slow"}},
    "pushes": {"task": "casino.notifications.push.tasks.send_pushes", "schedule": 1, "options": {"queue": "slow"}},
    "old-pushes": {
        "task": "casino.notifications.push.tasks.forget_old_pushes",
        "schedule": 600,
        "options": {"queue": "slow"},
    },
    "posts": {"task": "casino.notifications.chat_apps.tasks.send_posts", "schedule": 3, "options": {"queue": "slow"}},
    "old-posts": {
        "task": "casino.notifications.chat_apps.tasks.forget_old_posts",
        "schedule": 3600,
        "options": {"queue": "slow"},
    },
    "settling": {
        "task": "casino.cashier.settling.tasks.finish_settlement",
        "schedule": 10,
        "options": {"queue": "slow"},
    },
    "ledger-check": {"task": "casino.ops.audit.tasks.check_ledger", "schedule": 10, "options": {"queue": "slow"}},
    "audit": {"task": "casino.ops.audit.tasks.audit_if_due", "schedule": 5, "options": {"queue": "slow"}},
    "backup": {"task": "casino.ops.auto_backup.tasks.back_up_if_due", "schedule": 5, "options": {"queue": "slow"}},
    "backup-age": {"task": "casino.ops.auto_backup.tasks.warn_if_old", "schedule": 600},
    "addresses": {"task": "casino.backoffice.floor.tasks.flag_addresses", "schedule": 10, "options": {"queue": "slow"}},
    "flows": {"task": "casino.backoffice.floor.tasks.flag_flows", "schedule": 300, "options": {"queue": "slow"}},
    "play": {"task": "casino.backoffice.overview.tasks.count_play", "schedule": 2, "options": {"queue": "slow"}},
    "summary": {"task": "casino.backoffice.overview.tasks.send_summary", "schedule": 300, "options": {"queue": "slow"}},
    "chat": {"task": "gameplay.chat.tasks.forget_old_chat", "schedule": 3600, "options": {"queue": "slow"}},
    "visits": {"task": "casino.membership.tasks.forget_old_visits", "schedule": 3600, "options": {"queue": "slow"}},
}
if EMBEDDED:
    CELERY_BEAT_SCHEDULE["log"] = {"task": "casino.ops.tasks.checkpoint", "schedule": 2, "options": {"queue": "slow"}}
if DEMO:
    CELERY_BEAT_SCHEDULE["tournaments"] = {"task": "casino.ops.demo.tasks.keep_tournaments_open", "schedule": 2}
    CELERY_BEAT_SCHEDULE["regulars"] = {"task": "casino.ops.demo.tasks.play_regulars", "schedule": 5}
    CELERY_BEAT_SCHEDULE["bots"] = {"task": "casino.ops.demo.tasks.refill_bots", "schedule": 5}
