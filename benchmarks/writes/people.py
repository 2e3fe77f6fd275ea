"""Joining the club, and being told of things."""

from datetime import time, timedelta
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile

from casino.backoffice.overview import counting
from casino.backoffice.overview.models import NextSummary
from casino.cashier.imports import plan
from casino.clock import room_time
from casino.membership.services import sign_up
from casino.notifications.chat_apps.models import GroupChat, News, Post
from casino.notifications.chat_apps.queue import announce
from casino.notifications.models import Notice
from casino.notifications.push.models import Push, Subscription, Topic
from casino.players.models import Invitation, Player

from .club import Club, at

CHAT_PATH = "/services/a/b/c"
PASSWORD = "a long and unusual phrase"


def joining(club: Club) -> None:
    club.press("make a group invitation", club.host, at("invitations"), "invitations")
    link, name = Invitation.objects.latest("pk"), club.name("joiner")
    with club.meter.timing("page", "join by a link"):
        club.browser(None).post(at("join", link.token), {"username": name, "name": "A Friend", "password1": PASSWORD})
    joiner = Player.objects.get(username=name)
    club.post("approve one", club.host, at("approve_players"), players=joiner.pk)
    many = [sign_up(username=club.name("joiner"), password=None, token=link.token).pk for _ in club.members[::10]]
    club.post("approve many", club.host, at("approve_players"), len(many), players=many)
    club.post("revoke an invitation", club.host, at("revoke_invitation", link.pk))
    club.press("take a break", Player.objects.get(pk=many[0]), at("limits"), "start_break", days="1")


def importing(club: Club) -> None:
    rows = [f"{club.name('moved')},{club.rng.randrange(5000)}" for _ in club.members[::5]]
    file = SimpleUploadedFile("players.csv", "\n".join(["username,balance", *rows]).encode())
    digest = plan.make(file).digest
    file.seek(0)
    club.post("import players", club.host, at("import_players"), len(rows), file=file, digest=digest)


def pushing(club: Club) -> None:
    member = club.member()
    club.post("turn push on", member, at("push_on"), **club.push_address())
    device = Subscription.objects.latest("pk")
    topics = club.rng.sample([Topic.GAME, Topic.TURN], 1)
    club.press("choose push topics", member, at("push"), "push", topics=topics)
    club.forget_pushes()
    club.press("send a test push", member, at("push"), "push_test")
    club.task("send a push", "pushes", lambda: Push.objects.latest("pk").delivered_at)
    club.post("turn push off", member, at("push_off", device.pk))
    club.press("choose push topics", member, at("push"), "push", topics=[Topic.GAME, Topic.TURN])
    old = Push.objects.filter(
        pk__in=list(Push.objects.order_by("pk").values_list("pk", flat=True)[: len(club.members)])
    )
    count = old.update(expires_at=room_time.now() - timedelta(days=60))
    club.task("forget old pushes", "old-pushes", lambda: not old.exists(), count)


def group_chats(club: Club) -> None:
    """The last chat stays, and hears of the games that follow."""
    for chat in GroupChat.objects.all():
        club.post("remove a group chat", club.host, at("remove_group_chat", chat.pk))
    stand_in = club.pushes.browsers[CHAT_PATH] = club.pushes.subscribe("")
    stand_in.status, url = 200, club.pushes.origin + CHAT_PATH
    club.press("add a group chat", club.host, at("group_chats"), "group_chats", app="slack", url=url)
    page = GroupChat.objects.get().get_absolute_url()
    club.press("change a group chat", club.host, page, "group_chat", news=News.values)
    announce(News.CALL, lambda: "Come and play.", "/", key=club.name("call"), until=room_time.now() + timedelta(1))
    club.task("post to a group chat", "posts", lambda: Post.objects.latest("pk").delivered_at)


def summary(club: Club) -> None:
    club.press("ask for the weekly summary", club.host, at("weekly_summary"), "weekly_summary", ways="mail")
    counting.catch_up()
    NextSummary.objects.update(monday=room_time.today() - timedelta(weeks=2))
    (sent := Notice.objects.filter(player=club.host, key__startswith="summary:")).delete()
    with patch("casino.backoffice.overview.summary.SENT_FROM", time.min):  # or an early run on a Monday sends none
        club.task("send the weekly summary", "summary", sent.exists, len(club.members))
    club.press("stop the weekly summary", club.host, at("weekly_summary"), "weekly_summary", ways=[])
