import sys
from contextlib import suppress


def allow_many_sockets() -> None:
    """Raises the limit on open files, which is usually 1,024. Each socket counts as one."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):  # macOS may refuse its own "unlimited"
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
