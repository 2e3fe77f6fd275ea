"""Parts of pages that many people see. A web process renders each once for all who watch, and sends what changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.core import signing
from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from casino.core import formats
from casino.core.errors import NotAllowed
from casino.core.http.server import static_files
from casino.players.context import by_name
from casino.players.models import Player
from casino.players.roles import CAPABILITIES, Can
from casino.room.readers import as_read_by

from . import news
from .standpoints import Standpoint

Context = Callable[..., dict[str, Any]]

LONGEST_FILTER = 200  # more than any form accepts

FEEDS: dict[str, "Feed"] = {}


@dataclass(frozen=True, eq=False)
class Feed:
    """`context` gets a request that has the page's parameters in `GET` and no user, so nothing personal can get in.

    It also gets the feed's subject, if there is one: the id of the table, say, that the page is about.
    If it raises `NotAllowed`, `Http404` or `DoesNotExist`, the pages that show the feed reload.
    """

    name: str
    template: str
    context: Context
    needs: tuple[Can, ...] = ()  # any one of them
    filters: tuple[str, ...] = ()  # the parameters that it takes from the page's address
    public: bool = False  # whoever was given the page may watch, signed in or not
    by_role: bool = False  # whether it uses `can`
    by_zone: bool = True  # whether it shows a date or a time of day
    by_news: tuple[str, ...] = ()  # sources with few and hashable values, which `context` gets as keyword arguments
    only_if: str = ""  # a source that is true for those who may watch
    seconds: float = 1  # between renderings

    def __post_init__(self) -> None:
        FEEDS[self.name] = self

    def embed(self, request: HttpRequest, subject: int = 0, /, **parameters: object) -> SafeString:
        """The feed as it is now, in an element that the page keeps current."""
        parameters |= {name: request.GET.get(name, "")[:LONGEST_FILTER] for name in self.filters}
        query = urlencode({name: value for name, value in parameters.items() if value})
        address = Address(self, query, subject, formats.active().locale)
        own = {name: news.find(name).of_reader(request) for name in address.news_names}
        standpoint = Standpoint.of(request.user) if isinstance(request.user, Player) else Standpoint()
        html = address.edition(own | {"standpoint": standpoint}, signed_in=request.user.is_authenticated).render()
        return format_html('<div class="stack" data-feed="{}">{}</div>', address.sign(), html)


class Address(NamedTuple):
    """A feed with its parameters. It is signed, so a socket can watch only what a view has put on a page."""

    feed: Feed
    query: str
    subject: int
    locale: str = formats.DEFAULT  # the page's, so that all of it is written alike

    @property
    def news_names(self) -> list[str]:
        """News that has a subject has the feed's."""
        names = filter(None, (*self.feed.by_news, self.feed.only_if))
        return [f"{name}:{self.subject}" if news.SOURCES[name].has_subject else name for name in names]

    def sign(self) -> str:
        return _signer().sign_object([self.feed.name, self.query, self.subject, self.locale], compress=True)

    @classmethod
    def read(cls, signed: str) -> "Address":
        try:
            name, query, subject, locale = _signer().unsign_object(signed)
            return cls(FEEDS[name], query, subject, locale)
        except (signing.BadSignature, KeyError, ValueError):
            raise NotAllowed("This page is out of date.") from None

    def edition(self, own: Mapping[str, Any], *, signed_in: bool) -> "Edition":
        """The one for a person whose news is `own`. This is the check of their access, and makes no query."""
        feed, (role, zone) = self.feed, own["standpoint"]
        if not (signed_in or feed.public) or (feed.needs and not CAPABILITIES.get(role, frozenset()) & set(feed.needs)):
            raise NotAllowed("Your role does not allow this.")
        standpoint = Standpoint(role if feed.by_role else "", zone if feed.by_zone else "")
        values = [own[name] for name in self.news_names]
        if feed.only_if and not values.pop():
            raise NotAllowed("This game is private.")
        return Edition(self, standpoint, tuple(values))


class Edition(NamedTuple):
    """All that a rendering depends on, besides the database. Those who have the same edition share it."""

    address: Address
    standpoint: Standpoint
    news_values: tuple[Any, ...]

    def render(self) -> SafeString:
        feed, (role, zone) = self.address.feed, self.standpoint
        request = HttpRequest()
        request.GET, request.user = QueryDict(self.address.query), AnonymousUser()
        shared = {
            "shared": True,
            "can": by_name(role),
            "csrf_token": "NOTPROVIDED",  # Django then writes no field, and the page adds its own
        }
        with as_read_by(zone if feed.by_zone else None, self.address.locale):
            subject = [self.address.subject] if self.address.subject else []
            context = feed.context(request, *subject, **dict(zip(feed.by_news, self.news_values, strict=True)))
            return render_to_string(feed.template, shared | context, request)


def _signer() -> signing.Signer:
    """An address has one spelling. A page reloads if it has an earlier key, or another release's scripts and styles."""
    return signing.Signer(salt=f"{__name__}:{static_files.version()}", fallback_keys=[])
