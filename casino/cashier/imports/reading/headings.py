"""Which column a heading names, and whether it names a currency."""

import re

COLUMNS = {name: name for name in ("username", "email", "name")} | {"emailaddress": "email", "fullname": "name"}
BALANCE = re.compile(r"(in)?(chips?)?(opening)?(chip)?balance(in)?(chips)?")

SIGNS = {"USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "CHF": "Fr"}
WORDS = {"dollar": "$", "euro": "€", "pound": "£", "yen": "¥", "rupee": "₹", "franc": "Fr"}
SIGN = r"[$¢-¥\u0e3f\u20a0-\u20cf\ufe69\uff04\uffe0\uffe1\uffe5\uffe6]"


def money_pattern(currency: str = "USD") -> str:
    """Any currency that we know by its sign, code or name, and the room's own."""
    words = "|".join([re.escape(currency), *SIGNS, *(f"{word}s?" for word in WORDS), "cents", "pence", "money", "cash"])
    return rf"(?i:(?<![a-z])(?:US|CA?|AU?|NZ)?{SIGN}|{SIGN}|(?<![a-z])(?:{words})(?![a-z]))"


def money_in(text: str, currency: str) -> str:
    found = re.search(money_pattern(currency), text)
    return found[0] if found else ""


def is_own(money: str, currency: str) -> bool:
    """Whether what `money_in` found is whole units of the room's currency."""
    word = money.casefold()
    sign = WORDS.get(word.removesuffix("s"), money[-1:])
    return word in (currency.casefold(), "money", "cash") or sign == SIGNS.get(currency)


def column_of(heading: object, currency: str = "") -> str:
    """Which import column a heading names, whatever its case and spacing. Empty if none."""
    text = str(heading)[:100]
    if currency and BALANCE.fullmatch(_letters(re.sub(money_pattern(currency), "", text))):
        return "balance"
    return COLUMNS.get(_letters(text), "")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
