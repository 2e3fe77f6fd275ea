from django.conf import settings
from django.http import HttpRequest


def site_address(request: HttpRequest) -> str:
    """Returns the public address, for links that staff pass on, whichever address they are using."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
