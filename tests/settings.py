import os
import tempfile

os.environ["STEELWHEEL_DATA_DIR"] = tempfile.gettempdir()
os.environ.setdefault("SECRET_KEY", "for-tests-only-" * 4)

from casino.settings import *  # noqa: F403
from casino.settings import DATA_DIR, DATABASES, EMBEDDED

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if EMBEDDED:  # a file, because threads share it
    DATABASES["default"]["NAME"] = ":memory:"
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / f"steelwheel-test-{os.getpid()}.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"steelwheel_test_{os.getpid()}"}
