"""The settings that come from the environment: embedded by default, full with DATABASE_URL and REDIS_URL."""

import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

env = environ.Env()

DEMO: bool = env.bool("STEELWHEEL_DEMO", default=False)
DATABASE_URL: str = "" if DEMO else env.str("DATABASE_URL", default="")
REDIS_URL: str = "" if DEMO else env.str("REDIS_URL", default="")
EMBEDDED = not DATABASE_URL
if bool(DATABASE_URL) != bool(REDIS_URL):
    raise ImproperlyConfigured(
        f"{'REDIS_URL' if DATABASE_URL else 'DATABASE_URL'} is not set. Set both DATABASE_URL and REDIS_URL "
        "for the full stack, or neither for an embedded room."
    )

DATA_DIR = Path(env.str("STEELWHEEL_DATA_DIR", default="") or user_data_path("steelwheel")).expanduser().resolve()
if DEMO:
    DATA_DIR /= "demo"
    SESSION_COOKIE_NAME = "demo_sessionid"  # cookies ignore ports, and a real room may share the host
SECRET_KEY_FILE = DATA_DIR / "secret-key"

DATABASES: dict[str, dict[str, Any]]
CHANNEL_LAYERS: dict[str, dict[str, Any]]
if EMBEDDED:
    # `serve` saves the first key that it runs with.
    SECRET_KEY = (SECRET_KEY_FILE.is_file() and SECRET_KEY_FILE.read_text()) or secrets.token_urlsafe(48)
    REDIS_PREFIX = ""
    DATABASE_THREADS = 1  # SQLite has one writer
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "room.sqlite3",
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    }
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels.layers.InMemoryChannelLayer",
            "CONFIG": {"capacity": 10_000, "expiry": 10**9, "group_expiry": 10**9},
        }
    }
else:
    SECRET_KEY = env.str("SECRET_KEY", default="")
    if len(SECRET_KEY) < 50:
        raise ImproperlyConfigured("Set SECRET_KEY to 50 or more random characters, the same for every process.")
    DATABASE_THREADS = 4
    DATABASES = {"default": env.db_url_config(DATABASE_URL)}
    if DATABASES["default"].get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured("DATABASE_URL must name a PostgreSQL database: postgresql://user:password@host/name")
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).update(
        pool={"min_size": 1, "max_size": DATABASE_THREADS + 8, "timeout": 5},
        prepare_threshold=1,
    )
    # Pub/sub ignores Redis's database number, so the prefix keeps rooms on one server apart.
    REDIS_PREFIX = f"steelwheel:{DATABASES['default']['NAME']}:"
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [REDIS_URL], "prefix": REDIS_PREFIX},
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": REDIS_PREFIX,
        }
    }

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
PUBLIC_URL: str = "" if DEMO else env.str("STEELWHEEL_URL", default="").rstrip("/").lower()
if PUBLIC_URL:
    address = urlsplit(PUBLIC_URL)
    if address.scheme not in ("http", "https") or not address.hostname or address.path:
        raise ImproperlyConfigured("STEELWHEEL_URL must be the room's address with no path: https://cards.example.org")
    ALLOWED_HOSTS.append(address.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = address.scheme == "https"
