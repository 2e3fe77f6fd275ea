"""Settings for the tests, and for the servers that they start on their database."""

import atexit
import os
import shutil
import tempfile
from unittest.mock import patch
from urllib.parse import urlsplit

IN_A_SERVER = "TEST_DATABASE" in os.environ
if not IN_A_SERVER:
    os.environ["STEELWHEEL_DATA_DIR"] = tempfile.mkdtemp(prefix="steelwheel-test-")
    atexit.register(shutil.rmtree, os.environ["STEELWHEEL_DATA_DIR"])

os.environ["SECRET_KEY"] = "for-tests-only-" * 4
os.environ["STEELWHEEL_BACKUPS_KEPT"] = "0"  # also in every room that a test starts
os.environ.pop("STEELWHEEL_BACKUP_DIR", None)

# Each worker has a database of its own on PostgreSQL, and the keys and channels in Redis that are named after it.
given_url = os.environ.get("DATABASE_URL", "")
own_name = os.environ.get("TEST_DATABASE", f"steelwheel_test_{os.getpid()}")
with patch.dict(os.environ, DATABASE_URL=given_url and urlsplit(given_url)._replace(path=f"/{own_name}").geturl()):
    from casino.settings import *  # noqa: F403
    from casino.settings import DATABASES, EMBEDDED

DATABASE_URL = given_url
SECRET_KEY = os.environ["SECRET_KEY"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

database = DATABASES["default"]
database["TEST"] = {"NAME": database["NAME"]}
if not EMBEDDED and not IN_A_SERVER:  # most tests are one long transaction, and none needs to wait for the disk
    database["OPTIONS"]["options"] += " -c idle_in_transaction_session_timeout=0 -c synchronous_commit=off"
    # Tests that roll back leave statistics of empty tables, by which a nested loop over a test's rows can take minutes.
    database["OPTIONS"]["options"] += " -c enable_nestloop=off"
