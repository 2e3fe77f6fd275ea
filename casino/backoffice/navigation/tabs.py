"""The staff's two rows of tabs: the sections, and the pages of the one that they are in."""

from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from casino.players.access import PlayerRequest
from casino.players.roles import CAPABILITIES

from . import waiting
from .sections import SECTIONS, Page, Section


class Tab(NamedTuple):
    label: str
    url: str
    is_current: bool
    queues: tuple[str, ...]  # the routes whose waiting work it counts
    waiting: int


class Tabs(NamedTuple):
    sections: list[Tab]
    pages: list[Tab]


def tabs(request: PlayerRequest, is_club: bool) -> Tabs:
    user = request.user
    counts = waiting.for_role(user.role, waiting.counts())
    urls = _open_to(user.role)
    here = _page_at(request.path, urls)

    def tab(label: str, pages: list[Page], query: str = "") -> Tab:
        queues = tuple(page.route for page in pages if page.route in waiting.QUEUES)
        return Tab(label, urls[pages[0]] + query, here in pages, queues, sum(counts.get(each, 0) for each in queues))

    found = Tabs([], [])
    for section in SECTIONS:
        allowed = [page for page in section.pages if page in urls]
        shown = [page for page in allowed if page.in_a_club or not is_club or page == here or page.route in counts]
        query = _kept(request, section) if here in shown else ""
        if shown:
            found.sections.append(tab(section.label, shown, query))
        if here in shown and len(shown) > 1:
            found.pages.extend(tab(page.label, [page], query) for page in shown)
    return found


@cache
def _open_to(role: str) -> dict[Page, str]:
    granted = CAPABILITIES.get(role, frozenset())
    return {page: reverse(page.route) for each in SECTIONS for page in each.pages if granted.intersection(page.needs)}


def _page_at(path: str, urls: dict[Page, str]) -> Page | None:
    """The one with the longest address that this is under."""
    above = {start: page for page, url in urls.items() for start in (url, *page.also) if path.startswith(start)}
    return above[max(above, key=len)] if above else None


def _kept(request: HttpRequest, section: Section) -> str:
    kept = {name: value for name in section.keeps if (value := request.GET.get(name))}
    return f"?{urlencode(kept)}" if kept else ""
