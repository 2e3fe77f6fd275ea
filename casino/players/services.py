"""How people come to have accounts."""

from urllib.parse import urlencode

from django.utils.crypto import salted_hmac

from .models import Player


def needs_setup() -> bool:
    return not Player.objects.filter(is_superuser=True).exists()


def setup_code() -> str:
    """Shown only in the server's terminal, so that a passer-by cannot claim a new room."""
    return salted_hmac("casino.players.setup", "", algorithm="sha256").hexdigest()[:16]


def setup_path() -> str:
    return f"/setup/?{urlencode({'code': setup_code()})}"
