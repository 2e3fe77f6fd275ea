import pickle
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from babel import localedata
from django.core.exceptions import ValidationError
from django.test import RequestFactory

from casino.core import formats
from casino.core.formats import Formats, locales
from casino.core.http.forms import CashField, PercentageField, WholeNumberField
from tables.tournaments.pages.forms import SharesField
from tests.support.live_room import ROOT

EVENING = datetime(2026, 9, 4, 19, 5, tzinfo=UTC)
AMOUNT = Decimal("-1234567.5")


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ").replace(formats.MINUS, "-")


@pytest.mark.parametrize(
    ("locale", "currency", "when", "chips", "money"),
    [
        ("en_US", "USD", "Sep 4, 2026, 7:05 PM", "1,234,567", "-$1,234,567.50"),
        ("en_GB", "USD", "4 Sep 2026, 19:05", "1,234,567", "-US$1,234,567.50"),
        ("en_AU", "USD", "4 Sep 2026, 7:05 PM", "1,234,567", "-USD 1,234,567.50"),
        ("en_IN", "INR", "4 Sep 2026, 7:05 PM", "12,34,567", "-₹12,34,567.50"),
        ("de_DE", "EUR", "4 Sep 2026, 19:05", "1.234.567", "-1.234.567,50 €"),
        ("fr_FR", "EUR", "4 Sep 2026, 19:05", "1 234 567", "-1 234 567,50 €"),
        ("pt_BR", "BRL", "4 Sep 2026, 19:05", "1.234.567", "-R$ 1.234.567,50"),
        ("zh_CN", "CNY", "2026 Sep 4, 19:05", "1,234,567", "-¥1,234,567.50"),
        ("xx_YY", "XYZ", "4 Sep 2026, 19:05", "1,234,567", "-XYZ 1,234,567.50"),
    ],
)
def test_a_locale_orders_english_words(locale, currency, when, chips, money):
    own = Formats.of(locale)
    written = [own.when(EVENING), own.number(1234567), own.money(AMOUNT, currency)]
    assert list(map(plain, written)) == [when, chips, money]


def test_babel_keeps_only_the_last_locale_that_was_named():
    for locale in ("fr_BE", "de_AT", "ja_JP"):
        Formats.of.__wrapped__(locale)
    with patch("babel.localedata.pickle.load", wraps=pickle.load) as read:
        localedata.load("ja_JP")
        assert not read.called
        localedata.load("de_AT")
        assert read.called


def test_a_style_is_made_of_words():
    with formats.override(Formats.of("en_US")):
        tokyo = formats.when(EVENING, "long_day at time zone", ZoneInfo("Asia/Tokyo"))
        assert plain(tokyo) == "Saturday, September 5 at 4:05 AM JST"
    assert formats.when(date(2026, 9, 4), "weekday day") == "Fri 4 Sep"


@pytest.mark.parametrize(
    ("header", "locale"),
    [
        ("de-DE,de;q=0.9,en;q=0.8", "de_DE"),
        ("en;q=0.5,fr-ca", "fr_CA"),
        ("de", "de_DE"),
        ("zh-Hant-TW", "zh_TW"),
        ("es-419,es;q=0.9", "es_419"),
        ("tlh,en-NZ;q=0.1", "en_NZ"),
        *((junk, "") for junk in ("", "*", "../en", "en;q=x")),
    ],
)
def test_a_browsers_locale(header, locale):
    assert locales.of_browser(RequestFactory().get("/", headers={"Accept-Language": header})) == locale


@pytest.mark.slow
def test_every_locale_on_offer_can_be_written_and_typed_back():
    for locale in locales.names():
        with formats.override(own := Formats.of(locale)):
            assert own.locale == locale and own.group != own.decimal
            assert "2026" in own.when(EVENING) and own.money(AMOUNT, "EUR").count("50") == 1
            for field, value in [(WholeNumberField(), 1234567), (CashField(), -AMOUNT), (PercentageField(), 250)]:
                assert field.clean(field.prepare_value(value)) == value, locale
            assert SharesField().clean(SharesField().prepare_value([6250, 3750])) == [6250, 3750]


@pytest.mark.parametrize(
    ("locale", "field", "typed", "meant"),
    [
        ("de_DE", WholeNumberField, "1.500", 1500),
        ("de_DE", WholeNumberField, "1 500", 1500),
        ("de_DE", WholeNumberField, "1,500", None),
        ("de_DE", WholeNumberField, "1.5", None),
        ("en_US", WholeNumberField, "1.500", None),
        ("en_US", WholeNumberField, "12,34,567", None),
        ("en_IN", WholeNumberField, "1,234,567", 1234567),
        ("fr_FR", WholeNumberField, "1.500", None),
        ("de_DE", CashField, "1.250,5", Decimal("1250.50")),
        ("de_DE", CashField, "1.250", 1250),
        ("de_DE", CashField, "3.40", Decimal("3.40")),
        ("de_DE", CashField, "0.250", None),
        ("de_DE", CashField, "1,250", None),
        ("de_DE", CashField, "1,250.50", None),
        ("de_DE", CashField, "3,40 €", None),
        ("en_US", CashField, "1.250,50", None),
        ("en_US", CashField, "NaN", None),
        ("de_DE", SharesField, "50, 30, 20", [5000, 3000, 2000]),
        ("de_DE", SharesField, "50,30,20", None),
    ],
)
def test_what_is_typed_is_read_as_meant_or_refused(locale, field, typed, meant):
    with formats.override(Formats.of(locale)):
        if meant is None:
            with pytest.raises(ValidationError, match="such as"):
                field().clean(typed)
        else:
            assert field().clean(typed) == meant


# Patterns that are for machines, such as Y-m-d, do not match.
HARD_CODED = {
    ".html": r"""\|(intcomma|naturalday|naturaltime)|\|(date|time)\b(?!:["'](Y-m-d|[cUeT])["'])"""
    r'|{% now |floatformat:"\d*g',
    ".py": r"\{[^{}]+:[^{}]*%[aAbBpI]|\{[^{}]+:%[Hdm]|\{[^{}]+:\+?,[.\df]*\}"
    r"|utils\.dateformat|import date_format|intcomma",
    ".js": r"toLocale\w*String|Intl\.NumberFormat|Intl\.DateTimeFormat\((?!\))",
}
# The formats themselves, and what writes files, stored keys, the API's answers and an operator's output.
NOT_FOR_READERS = re.compile(
    r"core/formats/|casino/formats\.js|js/format\.js|/vendor/|\.min\.js|/migrations/|/management/|casino/ops/|audit\.py"
    r"|core/console/|accounting/api/|exports/summary\.py|day_figures\.py|core/workbooks\.py|request_limits\.py|/phh/"
    r"|protocol\.py|ical\.py|director\.py|settling/models\.py"
)


@pytest.mark.parametrize(
    ("suffix", "line"),
    [
        *((".html", f"{{{{ at|{each} }}}}") for each in ('date:"j M"', "date", "time:'H:i'", "intcomma")),
        *((".py", f'f"{{{each}}}"') for each in ("at:%H:%M", "at:%A %d", "chips:,", "cash:+,.2f")),
        (".js", 'at.toLocaleTimeString("en")'),
    ],
)
def test_a_hard_coded_format_is_recognized(suffix, line):
    assert re.search(HARD_CODED[suffix], line)


def test_no_source_hard_codes_a_format_for_people():
    paths = [path for folder in ("casino", "gameplay", "tables", "templates") for path in (ROOT / folder).rglob("*.*")]
    found = [
        f"{path.relative_to(ROOT)}: {match[0]}"
        for path in paths
        if path.suffix in HARD_CODED and not NOT_FOR_READERS.search(path.relative_to(ROOT).as_posix())
        for match in re.finditer(HARD_CODED[path.suffix], path.read_text())
    ]
    assert found == []
