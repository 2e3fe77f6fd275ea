"""Encryption under keys derived from SECRET_KEY and, for reading, from SECRET_KEY_FALLBACKS.

An encrypted value is a label that names its key, a random nonce, and the AES-GCM-SIV ciphertext. That mode is safe
with random nonces for more values than a room will ever write. A value decrypts only for the purpose that it was given.
"""

import base64
import os
from functools import lru_cache
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings

from .errors import FailedCheck, Refused

MARK = b"sw1"
LABEL_BYTES = 9  # the marker, and six bytes that identify the key
HEADER_BYTES = LABEL_BYTES + 12  # and the nonce


class MissingKey(Refused):
    """The value was encrypted under a key that this process does not have."""


class Damaged(FailedCheck):
    """No key would decrypt the value."""


class Key(NamedTuple):
    label: bytes
    cipher: AESGCMSIV


def encrypt(data: bytes, purpose: bytes) -> bytes:
    key, nonce = _derive(settings.SECRET_KEY), os.urandom(12)
    return key.label + nonce + key.cipher.encrypt(nonce, data, purpose)


def decrypt(value: bytes, purpose: bytes) -> bytes:
    if key := _key_of(value):
        try:
            return key.cipher.decrypt(value[LABEL_BYTES:HEADER_BYTES], value[HEADER_BYTES:], purpose)
        except (InvalidTag, ValueError):
            pass
    if lacks_key(value):
        raise MissingKey("This server's secret key is not the one that the room's data is encrypted under.")
    raise Damaged(f"A {purpose.decode()} is damaged.")


def encrypt_text(text: str, purpose: bytes) -> str:
    return base64.b64encode(encrypt(text.encode(), purpose)).decode()


def decrypt_text(value: str, purpose: bytes) -> str:
    return decrypt(as_bytes(value), purpose).decode()


def lacks_key(value: bytes | str) -> bool:
    """Whether it was encrypted under a key that this process does not have."""
    data = as_bytes(value)
    return data.startswith(MARK) and len(data) > HEADER_BYTES and not _key_of(data)


def uses_fallback(value: bytes | str) -> bool:
    return _key_of(as_bytes(value)) not in (None, _derive(settings.SECRET_KEY))


def as_bytes(value: bytes | str) -> bytes:
    try:
        return base64.b64decode(value) if isinstance(value, str) else bytes(value)
    except ValueError:
        return b""


def _key_of(value: bytes) -> Key | None:
    keys = map(_derive, (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS))
    return next((key for key in keys if value.startswith(key.label)), None)


@lru_cache
def _derive(secret_key: str) -> Key:
    derived = HKDF(SHA256(), length=38, salt=None, info=b"steelwheel encryption").derive(secret_key.encode())
    return Key(MARK + derived[32:], AESGCMSIV(derived[:32]))
