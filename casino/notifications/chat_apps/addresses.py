"""Turning what a manager copies from a chat app into an address."""

import re

from django.conf import settings

from casino.core.errors import Invalid, Refused
from casino.notifications.outbound import targets

from .models import Address, GroupChat

TELEGRAM = "https://api.telegram.org"
DISCORD_URL = re.compile(r"(https?://[^/]+/api(?:/v[0-9]+)?/webhooks/[0-9]+/[\w-]+)(?:\?(thread_id=[0-9]+))?", re.ASCII)
SLACK_URL = re.compile(r"https?://[^/]+/services/\w+/\w+/\w+", re.ASCII)
TELEGRAM_TOKEN = re.compile(r"[0-9]+:[\w-]+", re.ASCII)
TELEGRAM_CHAT = re.compile(r"-?[0-9]{1,20}|@\w{4,32}", re.ASCII)


def address_of(app: str, *, url: str = "", token: str = "", chat_id: str = "") -> Address:
    if app == GroupChat.App.TELEGRAM:
        return _telegram(token, chat_id)
    address = _discord(url) if app == GroupChat.App.DISCORD else _slack(url)
    try:
        targets.check(address.url, settings.WEBHOOK_NETWORKS, targets.look_up)
    except Refused as reason:
        raise Invalid({"url": str(reason)}) from None
    return address


def _discord(url: str) -> Address:
    if not (found := DISCORD_URL.fullmatch(url)):
        raise Invalid({"url": "A Discord webhook's address starts with https://discord.com/api/webhooks/."})
    # Without `wait`, Discord says yes even to a message that it then fails to save.
    return Address(f"{found[1]}?wait=true{f'&{found[2]}' if found[2] else ''}")


def _slack(url: str) -> Address:
    if not SLACK_URL.fullmatch(url):
        raise Invalid({"url": "A Slack webhook's address starts with https://hooks.slack.com/services/."})
    return Address(url)


def _telegram(token: str, chat_id: str) -> Address:
    problems = {}
    if not TELEGRAM_TOKEN.fullmatch(token):
        problems["token"] = "A bot's token is a number, a colon and a long code, as BotFather gives it."
    if not TELEGRAM_CHAT.fullmatch(chat_id):
        problems["chat_id"] = "Give the chat's number, such as -1001234567890, or a public chat's @name."
    if problems:
        raise Invalid(problems)
    return Address(f"{TELEGRAM}/bot{token}/sendMessage", chat_id)
