"""`python -m benchmarks.stores COMMAND...` runs a command with a throwaway PostgreSQL and Redis.

DATABASE_URL and REDIS_URL name them.
"""

import os
import secrets
import subprocess
import sys

from harness.temp_servers import installed, throwaway_stores


def main(command: list[str]) -> int:
    if "DATABASE_URL" in os.environ:
        return subprocess.call(command)
    if not installed():
        print("PostgreSQL or Redis is not installed, so this runs without them.", file=sys.stderr)
        return subprocess.call(command)
    with throwaway_stores() as (database, broker):
        stack = {"DATABASE_URL": database.url, "REDIS_URL": broker.url, "SECRET_KEY": secrets.token_hex(32)}
        return subprocess.call(command, env=os.environ | stack)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
