"""The mail server, if the room has one."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from .address import PUBLIC_URL
from .deployment import DEMO, check_url, env

_PORTS = {"smtp+tls": 587, "smtp+ssl": 465, "smtps": 465, "smtp": 25}

EMAIL_URL: str = "" if DEMO else env("EMAIL_URL")
if EMAIL_URL:
    check_url("EMAIL_URL", EMAIL_URL, *_PORTS, path="")
    _server = urlsplit(EMAIL_URL)
    DEFAULT_FROM_EMAIL = env("EMAIL_FROM")
    if not (DEFAULT_FROM_EMAIL and PUBLIC_URL):
        raise ImproperlyConfigured(
            "Mail also needs EMAIL_FROM, the sender's address, and STEELWHEEL_URL for its links."
        )
    if _server.scheme == "smtp" and _server.password and _server.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("EMAIL_URL would send its password unencrypted. Start it with smtp+tls:// instead.")
    vars().update(Env.email_url_config(EMAIL_URL))
    EMAIL_PORT = _server.port or _PORTS[_server.scheme]
    EMAIL_USE_SSL = _server.scheme in ("smtp+ssl", "smtps")  # django-environ takes smtps for STARTTLS
    EMAIL_USE_TLS = _server.scheme == "smtp+tls"
    EMAIL_TIMEOUT = 20
