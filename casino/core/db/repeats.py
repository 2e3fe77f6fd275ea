"""A service that makes a row answers a repeated request with the first one's row, marked as a repeat."""

from typing import Self


class Repeatable:
    is_repeat = False

    def as_repeat(self) -> Self:
        self.is_repeat = True
        return self
