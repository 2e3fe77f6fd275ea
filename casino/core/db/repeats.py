"""A service that returns a row marks it as a repeat if the request had already been met, and so changed nothing."""

from typing import Self


class Repeatable:
    is_repeat = False

    def as_repeat(self) -> Self:
        self.is_repeat = True
        return self
