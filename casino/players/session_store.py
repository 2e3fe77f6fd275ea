"""Sessions, kept so that whoever reads the database can neither take one over nor see what it holds."""

import json
from collections.abc import Collection
from datetime import datetime
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.base import CreateError, SessionBase, UpdateError
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from casino.clock import room_time
from casino.core import encryption
from casino.core.db.prepared import Prepared

PURPOSE = b"session"


def digest(session_key: str) -> str:
    """What a session's row is filed under. The key is 165 random bits, so a slow hash would add nothing."""
    return sha256(session_key.encode(errors="replace")).hexdigest()[:40]


def stored(session_keys: Collection[str]) -> dict[str, str]:
    """The encrypted data of those that have not expired."""
    keys = {digest(key): key for key in session_keys}
    return {keys[pk]: data for pk, data in Prepared(_unexpired, keys, room_time.system_now())}


def _unexpired(digests: Collection[str], now: datetime) -> QuerySet[Session, tuple[str, str]]:
    return Session.objects.filter(pk__in=digests, expire_date__gt=now).values_list("pk", "session_data")


class SessionStore(SessionBase):
    """Django's database backend would store the key itself, which is all that a cookie holds.

    A backend has no public way to set its key or read its data, so this one uses three private names of its base,
    as Django's own do. Django is pinned, and tests hold them.
    """

    def encode(self, session_dict: dict[str, Any]) -> str:
        return encryption.encrypt_text(json.dumps(session_dict), PURPOSE)

    def decode(self, session_data: bytes | str) -> dict[str, Any]:
        try:
            return dict(json.loads(encryption.decrypt(encryption.as_bytes(session_data), PURPOSE)))
        except (encryption.MissingKey, encryption.Damaged):
            return {}

    def load(self) -> dict[str, Any]:
        for encrypted in stored([self.session_key or ""]).values():
            data = self.decode(encrypted)
            if BACKEND_SESSION_KEY in data:  # there is only one, though it had another name in 0.1.0
                data[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
            return data
        self._session_key = None  # so that no key of the visitor's choosing is ever saved
        return {}

    def exists(self, session_key: str) -> bool:
        return Session.objects.filter(pk=digest(session_key or "")).exists()

    def create(self) -> None:
        self._session_key = self._get_new_session_key()  # type: ignore[attr-defined]
        self.save(must_create=True)
        self.modified = True

    def save(self, must_create: bool = False) -> None:
        data = self._get_session(no_load=must_create)  # type: ignore[attr-defined]
        if self.session_key is None:
            return self.create()
        pk = digest(self.session_key)
        values = {"session_data": self.encode(data), "expire_date": self.get_expiry_date()}
        if must_create:
            try:
                with transaction.atomic():
                    Session.objects.create(pk=pk, **values)
            except IntegrityError:
                raise CreateError from None
        elif not Session.objects.filter(pk=pk).update(**values):
            raise UpdateError
        return None

    def delete(self, session_key: str | None = None) -> None:
        if key := session_key or self.session_key:
            Session.objects.filter(pk=digest(key)).delete()

    @classmethod
    def clear_expired(cls) -> None:
        Session.objects.filter(expire_date__lte=room_time.system_now()).delete()
