"""Making a restored room work without the key that its backup's secrets were encrypted under."""

from typing import NamedTuple

from allauth.mfa.models import Authenticator

from casino.accounting.webhooks.services import replace_lost_secret
from casino.core.encryption import lacks_key
from casino.membership.administration import reset_second_factor
from casino.notifications.chat_apps import services as chat_apps
from casino.notifications.push.models import ServerKey
from casino.ops import secret_key
from casino.players.actors import SYSTEM
from gameplay.runtime.restoring import rebuild_state


class LostSecrets(NamedTuple):
    tables: list[int]  # at which a hand may have been in progress
    two_factor: list[str]  # usernames
    only_passkeys: list[str]  # usernames
    webhooks: list[int]
    group_chats: int


def discard() -> LostSecrets:
    """The books and passkeys are not encrypted, so nothing of them is lost."""
    tables = [pk for pk in secret_key.STATES.ids_where(lacks_key) if rebuild_state(pk)]
    authenticators = secret_key.TOTP_SECRETS.ids_where(lacks_key) + secret_key.RECOVERY_SEEDS.ids_where(lacks_key)
    owners = dict(Authenticator.objects.filter(pk__in=authenticators).values_list("user", "user__username"))
    passkeys = Authenticator.objects.filter(user__in=owners, type=Authenticator.Type.WEBAUTHN)
    only_passkeys = {pk: owners.pop(pk) for pk in set(passkeys.values_list("user", flat=True))}
    Authenticator.objects.filter(pk__in=authenticators, user__in=only_passkeys).delete()
    for player_id in owners:
        reset_second_factor(player_id=player_id, actor=SYSTEM)
    webhooks = secret_key.WEBHOOK_SECRETS.ids_where(lacks_key)
    for webhook_id in webhooks:
        replace_lost_secret(webhook_id=webhook_id)
    chats = secret_key.CHAT_ADDRESSES.ids_where(lacks_key)
    for chat_id in chats:
        chat_apps.remove(chat_id=chat_id, actor=SYSTEM)
    ServerKey.objects.filter(pk__in=secret_key.PUSH_KEY.ids_where(lacks_key)).delete()  # nothing is subscribed to it
    return LostSecrets(tables, sorted(owners.values()), sorted(only_passkeys.values()), webhooks, len(chats))
