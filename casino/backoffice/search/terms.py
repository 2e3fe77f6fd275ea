"""What someone typed into the search box, taken apart."""

import re
from typing import NamedTuple

KIND = r"(?P<kind>player|receipt|hand|table)s?\b"
NUMBER = r"(?:(?:no\.?|number|№|#)\s*)?(?P<number>[0-9]{1,3}(?:[,.' ][0-9]{3}){1,4}|[0-9]{1,15})"
ONLY_A_NUMBER = re.compile(rf"\[?(?:{KIND}\s*)?{NUMBER}\]?", re.IGNORECASE)
HAND_AT_TABLE = [
    re.compile(rf"(?:hand\s*|(?=#)){NUMBER},? (?:(?:at|on) )?(?P<table>.+)", re.IGNORECASE),
    re.compile(rf"(?P<table>.+?)[,·\s]*(?:\bhand\s*|(?=#)){NUMBER}", re.IGNORECASE),
    re.compile(r"(?P<table>.+) (?P<number>[0-9]{1,15})"),
]


class Terms(NamedTuple):
    text: str
    number: int | None = None
    kind: str = ""  # what the number is of, if they said
    table: str = ""  # for a hand's number

    @classmethod
    def read(cls, typed: str) -> "Terms":
        """Such as "ann", "#1,204", "Receipt no. 12", "Gardena #7" or "hand 7 at Gardena"."""
        text = " ".join(typed.split())
        if found := ONLY_A_NUMBER.fullmatch(text):
            return cls(text, _number(found), (found["kind"] or "").lower())
        for pattern in HAND_AT_TABLE:
            if found := pattern.fullmatch(text):
                return cls(text, _number(found), "hand", found["table"])
        return cls(text)

    def number_of(self, kind: str) -> int | None:
        return self.number if self.kind in ("", kind) else None


def _number(found: re.Match[str]) -> int:
    return int(re.sub("[^0-9]", "", found["number"]))
