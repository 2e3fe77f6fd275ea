"""Signing in changes the CSRF token, which expires the forms in a browser's other tabs. The ways in and out go on."""

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.deprecation import MiddlewareMixin

# None of these acts in the name of whoever was signed in when its page was drawn.
WAYS_IN = {"setup", "join", "account_signup", "account_login", "mfa_authenticate"}
WAYS_IN_AND_OUT = WAYS_IN | {"account_reset_password_from_key", "account_logout"}


class RenewTokenMiddleware(MiddlewareMixin):
    """Gives those forms today's token, where Django's check of the Origin header is enough. It stands before that."""

    def process_view(self, request: HttpRequest, *view: object) -> None:
        page = request.resolver_match and request.resolver_match.url_name
        has_cookie = settings.CSRF_COOKIE_NAME in request.COOKIES
        if request.method != "POST" or page not in WAYS_IN_AND_OUT or not has_cookie:
            return
        only_leads_on = page in WAYS_IN and request.user.is_authenticated
        if "Origin" in request.headers or only_leads_on:
            form = request.POST.copy()
            form["csrfmiddlewaretoken"] = get_token(request)
            request.POST = form  # type: ignore[assignment]
