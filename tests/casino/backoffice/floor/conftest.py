from tests.gameplay.conftest import clock, felt  # noqa: F401
