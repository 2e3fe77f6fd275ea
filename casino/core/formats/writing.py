"""One locale's way to write. Babel knows its order of a date, its clock, its separators and its money."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError, localedata
from babel.dates import DateTimePattern, parse_pattern
from babel.numbers import get_currency_symbol, get_decimal_symbol, get_group_symbol
from django.utils import timezone

from .locales import DEFAULT

MINUS = "\N{MINUS SIGN}"
SPACE = "\N{NO-BREAK SPACE}"
ENGLISH = Locale("en")

# The words of a style. A locale's own patterns have its own language in them, so it chooses among these.
DATES = {  # with the day, the month or the year first
    "date": ("d MMM y", "MMM d, y", "y MMM d"),
    "long_date": ("d MMMM y", "MMMM d, y", "y MMMM d"),
    "day": ("d MMM", "MMM d", "MMM d"),
    "short_day": ("EEE d MMM", "EEE, MMM d", "EEE, MMM d"),
    "long_day": ("EEEE d MMMM", "EEEE, MMMM d", "EEEE, MMMM d"),
    "day_of_month": ("d MMMM", "MMMM d", "MMMM d"),
    "month": ("MMMM y", "MMMM y", "y MMMM"),
    "short_month": ("MMM y", "MMM y", "y MMM"),
}
TIMES = {  # on a clock of 24 hours, and of 12
    "time": ("HH:mm", f"h:mm{SPACE}a"),
    "seconds": ("HH:mm:ss", f"h:mm:ss{SPACE}a"),
    "hour": ("HH:mm", f"h{SPACE}a"),
}
EVERYWHERE = {"weekday": "EEE", "long_weekday": "EEEE", "day_number": "d", "at": "'at'"}


@dataclass(frozen=True, eq=False)
class Formats:
    locale: str
    date_order: int  # a column of DATES
    twelve_hours: bool
    group: str
    decimal: str
    lakhs: bool  # 12,34,567

    @staticmethod
    @cache
    def of(locale: str) -> "Formats":
        try:
            known = _loaded(locale)
        except (UnknownLocaleError, ValueError):  # stored under a release of Babel that had it
            return Formats.of(DEFAULT)
        fields = re.sub("'.*?'|[^dMy]", "", known.date_formats["long"].pattern)
        return Formats(
            locale,
            date_order="dMy".index(fields[0]),
            twelve_hours=bool(re.search("[hK]", re.sub("'.*?'", "", known.time_formats["short"].pattern))),
            group=re.sub(r"\s", SPACE, get_group_symbol(known)),
            decimal=get_decimal_symbol(known),
            lakhs=known.decimal_formats[None].grouping == (3, 2),
        )

    def when(self, value: date | time, style: str = "", zone: tzinfo | None = None) -> str:
        """`style` has words of the tables above, such as "long_day at time", and may end in "zone".

        A datetime is written in `zone`, or else in the current time zone.
        """
        if isinstance(value, datetime):
            value, style = timezone.localtime(value, zone), style or "date, time"
            if style.endswith(" zone"):
                return f"{self.when(value, style.removesuffix(' zone'), zone)} {value.tzname()}"
        return _pattern(self, style or ("time" if isinstance(value, time) else "date")).apply(value, ENGLISH)

    def number(self, value: float | Decimal) -> str:
        """Chips or a count. A decimal keeps its places."""
        text = f"{abs(value):,}"
        if self.lakhs:
            whole, point, fraction = str(abs(value)).partition(".")
            text = re.sub(r"\B(?=(\d\d)*\d{3}$)", ",", whole) + point + fraction
        return MINUS * (value < 0) + text.translate({ord(","): self.group, ord("."): self.decimal})

    def signed(self, value: float | Decimal) -> str:
        return "+" * (value > 0) + self.number(value)

    def percent(self, basis_points: int) -> str:
        return f"{self.number(Decimal(basis_points) / 100)}%"

    def money(self, amount: Decimal, currency: str, *, signed: bool = False) -> str:
        """With two decimals in every currency, as the books keep it."""
        sign = MINUS if amount < 0 else "+" * (signed and amount > 0)
        return sign + self.money_layout(currency).replace("#", self.number(Decimal(f"{abs(amount):.2f}")))

    def money_layout(self, currency: str) -> str:
        """Such as "$#" or "# €"."""
        return _money_layout(self.locale, currency)

    def read_whole(self, text: str) -> int | None:
        """A whole number that is bare, or grouped by spaces or as this locale does. None for anything else."""
        plain = re.sub(r"[\s'\N{RIGHT SINGLE QUOTATION MARK}]", self.group, text)
        digits = plain.replace(self.group, "")
        if not re.fullmatch("[0-9]{1,15}", digits):
            return None
        whole = int(digits)
        return whole if plain in (digits, self.number(whole), f"{whole:,}".replace(",", self.group)) else None


@cache
def _pattern(formats: Formats, style: str) -> DateTimePattern:
    words = {word: patterns[formats.date_order] for word, patterns in DATES.items()} | EVERYWHERE
    words |= {word: patterns[formats.twelve_hours] for word, patterns in TIMES.items()}
    return parse_pattern(re.sub(r"\w+", lambda word: words[word[0]], style))


@cache
def _money_layout(locale: str, currency: str) -> str:
    known = _loaded(locale)
    pattern, symbol = known.currency_formats["standard"], get_currency_symbol(currency, known)
    if known.character_order == "right-to-left":  # its own symbols would turn an English line around
        symbol = get_currency_symbol(currency, ENGLISH)
    if "¤" not in pattern.prefix[0]:
        return f"#{SPACE}{symbol}"
    return f"{symbol}{SPACE}#" if symbol[-1].isalpha() or pattern.prefix[0][-1].isspace() else f"{symbol}#"


def _loaded(locale: str) -> Locale:
    """What is wanted of a locale is kept here. Babel would keep all of each that any visitor named: 100 MB."""
    localedata.clear_caches()
    return Locale.parse(locale)
