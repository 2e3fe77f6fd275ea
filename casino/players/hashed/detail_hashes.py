"""Keyed hashes, by which the room recognizes details that it no longer keeps.

The key is the room's own, and not SECRET_KEY: a hash cannot be made again once its details are gone, so it has to
outlast every change of that key.
"""

import hmac
import re
import secrets
import unicodedata
from typing import NamedTuple, Self

from ..models import HashKey


class Hasher(NamedTuple):
    key: str

    @classmethod
    def for_writing(cls) -> Self:
        return cls(HashKey.objects.get_or_create(pk=1, defaults={"key": secrets.token_hex(32)})[0].key)

    @classmethod
    def for_reading(cls) -> Self:
        """A hasher that creates no key. A room without a key has no hashes to match."""
        return cls(HashKey.objects.values_list("key", flat=True).first() or "")

    def hash(self, kind: str, text: str) -> str:
        return hmac.digest(self.key.encode(), f"{kind}:{text}".encode(), "sha256").hex()[:32]


def plain_email(email: str) -> str:
    """The same for all the spellings that reach one mailbox."""
    mailbox, at, domain = email.strip().casefold().partition("@")
    mailbox = mailbox.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        mailbox, domain = mailbox.replace(".", ""), "gmail.com"
    return mailbox + at + domain


def plain_name(name: str) -> str:
    """Without its case, accents, punctuation or order."""
    letters = re.sub(r"[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(sorted(re.findall(r"[^\s.,-]+", letters)))
