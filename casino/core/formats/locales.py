"""The locales that a room or a person can choose, and the one that a browser asks for."""

from functools import cache, lru_cache
from urllib.parse import parse_qsl

from babel import Locale, localedata
from babel.core import get_global, parse_locale
from babel.languages import get_official_languages
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

DEFAULT = "en_GB"


@cache
def names() -> dict[str, str]:
    """Each country's official languages, and English. Such as {"fr_CA": "Canada (French)"}, in the order of names."""
    english, found = Locale("en"), {}
    for identifier in localedata.locale_identifiers():
        language, country, *_ = parse_locale(identifier)
        if not country or language not in english.languages:
            continue
        official = {each.partition("_")[0] for each in get_official_languages(country, de_facto=True)}
        if language == "en" or language in official or identifier in ("es_419", "es_US"):
            place = english.territories[country]
            found[f"{language}_{country}"] = f"{place[0].upper()}{place[1:]} ({english.languages[language]})"
    return dict(sorted(found.items(), key=lambda each: each[1]))


def of_browser(request: HttpRequest) -> str:
    """Empty if it asks for none that is known."""
    return _first_known(request.headers.get("Accept-Language", "")[:200])


def of_socket(query: bytes) -> str:
    """A page names its own in its socket's address."""
    asked = dict(parse_qsl(query.decode("latin-1"))).get("locale")
    return asked if asked and asked in names() else DEFAULT


@lru_cache(maxsize=256)
def _first_known(header: str) -> str:
    for tag, _ in parse_accept_lang_header(header):
        language, *rest = tag.split("-")
        usual = get_global("likely_subtags").get(language, "").rpartition("_")[2]
        for country in (*rest, usual):
            if (locale := f"{language}_{country.upper()}") in names():
                return locale
    return ""
