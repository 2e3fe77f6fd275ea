"""Settings for the tests, and for the servers that they start on their database."""

import atexit
import os
import shutil
import tempfile

if "TEST_DATABASE" not in os.environ:
    os.environ["STEELWHEEL_DATA_DIR"] = tempfile.mkdtemp(prefix="steelwheel-test-")
    atexit.register(shutil.rmtree, os.environ["STEELWHEEL_DATA_DIR"])

os.environ["SECRET_KEY"] = "for-tests-only-" * 4

from casino.settings import *  # noqa: F403
from casino.settings import DATABASES, EMBEDDED

SECRET_KEY = os.environ["SECRET_KEY"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

database = DATABASES["default"]
if not EMBEDDED and "TEST_DATABASE" in os.environ:
    database["NAME"] = os.environ["TEST_DATABASE"]
elif not EMBEDDED:
    database["OPTIONS"]["options"] = ""  # most tests are one long transaction
database["TEST"] = {"NAME": database["NAME"] if EMBEDDED else f"steelwheel_test_{os.getpid()}"}

# Or every new test client would first list all the static files. The servers that tests start run as in a real room.
WHITENOISE_AUTOREFRESH = "TEST_DATABASE" not in os.environ
