"""How a page says what happened. A service refuses, or returns whether it changed anything, and the page words that."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest

UNCHANGED = "Nothing was changed."


class Outcome(NamedTuple):
    """Whether a service changed anything, and the words for either case."""

    changed: bool
    done: str
    otherwise: str = UNCHANGED

    @property
    def message(self) -> str:
        return self.done if self.changed else self.otherwise


def report(request: HttpRequest, changed: bool, done: str, otherwise: str = UNCHANGED) -> None:
    """Shows `done` on the next page as a success, or else `otherwise` as a plain remark."""
    messages.add_message(request, messages.SUCCESS if changed else messages.INFO, done if changed else otherwise)
