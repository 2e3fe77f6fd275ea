from tests.tables.schedule.conftest import time

__all__ = ["time"]
