"""Which browser a request came from. A cookie says so, since a subscription outlasts a session."""

from hashlib import sha256

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from .models import Subscription, SubscriptionQuerySet

COOKIE = "push"
COOKIE_SECONDS = 400 * 24 * 60 * 60  # the most that browsers allow
# A user agent may name several of these, and the first is the true one.
BROWSERS = {
    "Edg": "Edge",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Mac": "Mac",
    "Linux": "Linux",
}


def digest(endpoint: str) -> str:
    return sha256(endpoint.encode()).hexdigest()


def name(request: HttpRequest) -> str:
    agent = request.headers.get("User-Agent", "")
    browser, system = (
        next((words for mark, words in names.items() if mark in agent), "") for names in (BROWSERS, SYSTEMS)
    )
    return " on ".join(filter(None, [browser or "A browser", system]))


def remember(response: HttpResponse, subscription: Subscription) -> None:
    response.set_cookie(
        COOKIE, subscription.digest, COOKIE_SECONDS, secure=settings.HTTPS, httponly=True, samesite="Lax"
    )


def remembered(request: HttpRequest) -> str:
    cookie = request.COOKIES.get(COOKIE, "")
    return cookie if cookie.isalnum() else ""


def subscription_of(request: HttpRequest) -> SubscriptionQuerySet:
    cookie = remembered(request)
    return Subscription.objects.filter(digest=cookie) if cookie else Subscription.objects.none()


def on_sign_in(request: HttpRequest, player_id: int) -> None:
    """Whoever had this browser before gets no more pushes on it."""
    subscription_of(request).exclude(player=player_id).delete()


def on_sign_out(request: HttpRequest) -> None:
    subscription_of(request).delete()


def on_new_password(request: HttpRequest | None, player_id: int) -> None:
    """Every other browser is signed out, and so gets no more pushes."""
    kept = subscription_of(request) if request else Subscription.objects.none()
    Subscription.objects.filter(player=player_id).exclude(pk__in=kept).delete()
