import pytest

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("headers", "redirected"),
    [
        ({"x-forwarded-proto": "https"}, False),
        ({}, False),  # a proxy that says nothing
        ({"x-forwarded-proto": "https, http"}, False),  # two proxies
        ({"x-forwarded-proto": "http", "sec-fetch-mode": "navigate"}, False),  # two, of which the second is wrong
        ({"x-forwarded-proto": "http"}, True),
    ],
)
def test_only_a_request_known_to_be_plain_is_redirected(client, settings, headers, redirected):
    settings.HTTPS = settings.SECURE_SSL_REDIRECT = True
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    assert (client.get("/accounts/inactive/", headers=headers).status_code == 301) == redirected
    assert client.get("/healthz", headers=headers).status_code == 200
