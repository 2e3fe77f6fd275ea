"""The settings that come from the environment: embedded by default, full with DATABASE_URL and REDIS_URL."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from platformdirs import user_data_path


def env(name: str) -> str:
    """Exactly as it was set. django-environ's own readers take a value that starts with `$` for another variable."""
    return os.environ.get(name, "")


DEMO: bool = Env.parse_value(env("STEELWHEEL_DEMO"), bool)
DATABASE_URL: str = "" if DEMO else env("DATABASE_URL")
REDIS_URL: str = "" if DEMO else env("REDIS_URL")
EMBEDDED = not DATABASE_URL
if bool(DATABASE_URL) != bool(REDIS_URL):
    raise ImproperlyConfigured(
        f"{'REDIS_URL' if DATABASE_URL else 'DATABASE_URL'} is not set. Set both DATABASE_URL and REDIS_URL "
        "for the full stack, or neither for an embedded room."
    )


def check_url(name: str, url: str, *schemes: str, path: str = "/database") -> None:
    """Checks a URL first, since the libraries' own errors would quote its password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.port != 0 and "@" not in parts.path + parts.fragment:
            return
    raise ImproperlyConfigured(
        f"{name} must look like {schemes[0]}://user:password@host:port{path}. Percent-encode signs in the password."
    )


if not EMBEDDED:
    check_url("DATABASE_URL", DATABASE_URL, "postgresql", "postgres")
    check_url("REDIS_URL", REDIS_URL, "redis", "rediss")

DATA_DIR = Path(env("STEELWHEEL_DATA_DIR") or user_data_path("steelwheel")).expanduser().resolve()
if DEMO:
    DATA_DIR /= "demo"
    SESSION_COOKIE_NAME = "demo_sessionid"  # cookies ignore ports, and a real room may share the host
SECRET_KEY_FILE = DATA_DIR / "secret-key"
SECRET_KEY_FALLBACKS: list[str] = env("SECRET_KEY_FALLBACKS").replace(",", " ").split()

# PostgreSQL's defaults suit long queries on spinning disks: they compile, fork and scan where an index is quicker.
SHORT_QUERIES = "-c jit=off -c max_parallel_workers_per_gather=0 -c random_page_cost=1.1"
SQLITE_LOG_BYTES = 16_000_000  # a longer write-ahead log is cut back to this once it has been checkpointed

DATABASES: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
if EMBEDDED:
    # `migrate` saves the first key that it runs with.
    SECRET_KEY = (SECRET_KEY_FILE.is_file() and SECRET_KEY_FILE.read_text().strip()) or secrets.token_urlsafe(48)
    REDIS_PREFIX = ""
    WHICH_ROOM = f"the {'demo' if DEMO else 'embedded'} room in {DATA_DIR}"
    DATABASE_THREADS = 1  # SQLite has one writer
    DATABASES = {
        "default": {
            "ENGINE": "casino.core.db.sqlite",
            "NAME": DATA_DIR / "room.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # Without fullfsync macOS leaves a commit in the disk's cache. The log grows during a long read.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
                f"PRAGMA journal_size_limit={SQLITE_LOG_BYTES}",
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    }
    # It holds the sign-in limits and the two-factor codes that are used up, and by default forgets past 300 entries.
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}}
    }
else:
    SECRET_KEY = env("SECRET_KEY")
    if len(SECRET_KEY) < 50:
        raise ImproperlyConfigured("Set SECRET_KEY to 50 or more random characters, the same for every process.")
    DATABASE_THREADS = 4
    DATABASES = {"default": Env.db_url_config(DATABASE_URL)}
    _server = ":".join(str(part) for name in ("HOST", "PORT") if (part := DATABASES["default"][name]))
    WHICH_ROOM = f"the PostgreSQL database {DATABASES['default']['NAME']} on {_server or 'this host'}"
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    _options = DATABASES["default"].setdefault("OPTIONS", {})
    _options.update(
        pool={"min_size": 1, "max_size": DATABASE_THREADS + 10, "timeout": 5, "reconnect_timeout": 1},
        prepare_threshold=1,
        connect_timeout=5,
        keepalives_idle=5,  # with the next, notices a database host that has vanished
        tcp_user_timeout=15_000,
        # A process that stalls in a transaction loses it, and with it the locks that others are waiting for.
        options=f"-c idle_in_transaction_session_timeout=5s {SHORT_QUERIES} {_options.get('options', '')}",
    )
    # Pub/sub ignores Redis's database number, so the prefix keeps rooms on one server apart.
    REDIS_PREFIX = f"steelwheel:{DATABASES['default']['NAME']}:"
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": REDIS_PREFIX,
        }
    }
