"""The room's public address, and the security that follows from it."""

import ipaddress
import re

from django.core.exceptions import ImproperlyConfigured

from .deployment import DEMO, env

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
PUBLIC_URL: str = "" if DEMO else env("STEELWHEEL_URL").strip().rstrip("/").lower()
if PUBLIC_URL:
    if not (address := re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", PUBLIC_URL)):
        raise ImproperlyConfigured("STEELWHEEL_URL must be the room's address with no path: https://cards.example.org")
    # As browsers write an origin.
    PUBLIC_URL = PUBLIC_URL.removesuffix(":443" if PUBLIC_URL.startswith("https:") else ":80")
    ALLOWED_HOSTS.append(address[1])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

HTTPS = PUBLIC_URL.startswith("https:")
if HTTPS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # as casino.core.http.server.proxy leaves it
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60


def networks(variable: str, default: str = "") -> list[str]:
    try:
        listed = (env(variable) or default).replace(",", " ").split()
        return [str(ipaddress.ip_network(each)) for each in listed]
    except ValueError as error:
        raise ImproperlyConfigured(f"{variable} must list addresses or networks: {error}.") from None


TRUSTED_PROXIES = networks("STEELWHEEL_PROXIES", default="127.0.0.1 ::1")

METRICS_TOKEN: str = env("STEELWHEEL_METRICS_TOKEN").strip()
if 0 < len(METRICS_TOKEN) < 20:
    raise ImproperlyConfigured("Set STEELWHEEL_METRICS_TOKEN to 20 or more random characters, or leave it empty.")
