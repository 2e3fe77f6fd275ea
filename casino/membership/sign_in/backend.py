from allauth.account.auth_backends import AuthenticationBackend

from casino.core.db.prepared import Prepared
from casino.players.models import Player
from casino.players.sessions import active


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> Player | None:
        """Every request asks."""
        return Prepared(active, [user_id]).first()
