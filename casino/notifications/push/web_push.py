"""The Web Push protocol: a message encrypted for one browser (RFC 8291), and signed for its service (RFC 8292)."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from py_vapid import Vapid02

from casino.clock import room_time
from casino.core import encryption
from casino.core.errors import Refused

from .models import KEY_PURPOSE, Address, ServerKey

CURVE = ec.SECP256R1()
TOKEN_SECONDS = 6 * 60 * 60  # a token is used for this long, and is good for as long again


def server_key() -> str:
    """The private key, which the room makes when it is first needed."""
    if not (stored := ServerKey.objects.first()):
        stored, _ = ServerKey.objects.get_or_create(pk=1, defaults={"encrypted_key": _new_key()})
    return encryption.decrypt_text(stored.encrypted_key, KEY_PURPOSE)


def public_key() -> str:
    point = _private(server_key()).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def check_keys(address: Address) -> None:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point := _bytes(address.p256dh))
        sound = (len(point), len(_bytes(address.auth))) == (65, 16)
    except ValueError:
        sound = False
    if not sound:
        raise Refused("This browser gave keys that cannot be used for push.")


def encrypt(message: bytes, address: Address) -> bytes:
    keys = {"dh": _bytes(address.p256dh), "auth_secret": _bytes(address.auth)}
    return bytes(http_ece.encrypt(message, private_key=ec.generate_private_key(CURVE), version="aes128gcm", **keys))


def headers(key: str, address: Address, *, seconds: int, urgent: bool) -> dict[str, str]:
    """`seconds` is how long the service may keep the message for a device that is offline."""
    endpoint = urlsplit(address.endpoint)
    origin = f"{endpoint.scheme}://{endpoint.netloc.lower()}".removesuffix(":443")
    contact = settings.PUBLIC_URL if settings.HTTPS else "mailto:steelwheel@localhost"
    expires = (int(room_time.system_now().timestamp()) // TOKEN_SECONDS + 2) * TOKEN_SECONDS
    return {
        "Authorization": _authorization(key, origin, contact, expires),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(seconds),
        "Urgency": "high" if urgent else "normal",
    }


@lru_cache(maxsize=64)
def _authorization(key: str, origin: str, contact: str, expires: int) -> str:
    signer = Vapid02(_private(key), conf={"no-strict": True})  # its own check refuses a contact with a port
    return str(signer.sign({"aud": origin, "sub": contact, "exp": expires})["Authorization"])


def _new_key() -> str:
    return encryption.encrypt_text(f"{ec.generate_private_key(CURVE).private_numbers().private_value:x}", KEY_PURPOSE)


def _private(key: str) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int(key, 16), CURVE)


def _bytes(text: str) -> bytes:
    return urlsafe_b64decode(f"{text}==")
