"""What is queued for players' devices and for group chats. Nothing here is sent anywhere."""

from uuid import uuid4

from casino.notifications.chat_apps import models as chat_apps
from casino.notifications.push.models import Address, Push, Subscription
from casino.players.mentions import named

NOWHERE = "nowhere"  # not an address, so a running room's attempt ends before it opens a socket


def subscribed(player):
    address = Address(NOWHERE, "", "").encrypted()
    return Subscription.objects.create(
        player=player, digest=uuid4().hex, encrypted_address=address, device="A browser", sign_outs=player.sign_outs
    )


def pushed(player):
    return [named(push.text) for push in Push.objects.filter(subscription__player=player).order_by("pk")]


def make_group_chat(**fields):
    defaults = {
        "app": "slack",
        "news": chat_apps.News.values,
        "encrypted_address": chat_apps.Address(NOWHERE).encrypted(),
    }
    return chat_apps.GroupChat.objects.create(request=uuid4(), **defaults | fields)


def posted(chat):
    return [named(post.text) for post in chat.posts.order_by("pk")]
