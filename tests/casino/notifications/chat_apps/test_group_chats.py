import threading
from datetime import timedelta
from uuid import uuid4

import pytest
import time_machine
from django.utils import timezone

from casino.auditlog.models import LogEntry
from casino.notifications.chat_apps import addresses, delivery, tasks
from casino.notifications.chat_apps.models import GroupChat, News, Post
from casino.notifications.chat_apps.queue import announce, correct
from casino.notifications.push.models import ServerKey
from casino.notifications.push.web_push import public_key
from casino.ops.backup import lost_secrets
from casino.players.mentions import mention
from tests.casino.notifications.chat_apps.stand_ins import DISCORD, GONE, LIMITED, SLACK, TELEGRAM_TOKEN, Apps
from tests.support.factories import make_player
from tests.support.pushes import make_group_chat
from tests.support.schedules import told

PAGE, SITE = "/settings/group-chats/", "https://cards.example"
each_app = pytest.mark.parametrize("app", GroupChat.App.values)


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        yield clock


@pytest.fixture
def apps(settings, monkeypatch, clock):
    settings.WEBHOOK_NETWORKS, settings.PUBLIC_URL = ["127.0.0.1/32"], SITE
    with Apps() as server:
        monkeypatch.setattr(addresses, "TELEGRAM", server.origin)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.over.set()
        server.shutdown()


def form_for(app, apps):
    url = apps.origin + (DISCORD if app == "discord" else SLACK)
    return {"key": uuid4(), "app": app, "url": url, "token": TELEGRAM_TOKEN, "chat_id": "-100", "news": ["soon"]}


@pytest.fixture
def chat(app, apps, staff_client):
    staff_client.post(PAGE, form_for(app, apps))
    return GroupChat.objects.get()


def say(text="Soon.", key="k", news=News.SOON, **options):
    announce(news, lambda: text, "/schedule/", key=key, **options)
    tasks.send_posts()


def send_test(client, chat, key=None):
    return client.post(f"{chat.get_absolute_url()}test/", {"key": key or uuid4()}, follow=True).text


@each_app
def test_no_name_becomes_a_mention_a_link_or_markup(chat, apps):
    player = make_player("a__b__c.com")
    typed = "🂠 @everyone <@1> <!channel> **x** _y_ `z` ||s|| [a](https://a.example) &amp; /kick #tag \\*\n# big\n1. "
    say(typed + mention(player.pk))
    assert apps.shown == [(f"{typed}a__b__c.com\n{SITE}/schedule/", [f"{SITE}/schedule/"])]


@each_app
@pytest.mark.parametrize("character", ["*", "&", "🂠"])
def test_a_long_text_is_cut_and_keeps_its_link(chat, apps, character):
    say(character * 5000)
    [(text, live)] = apps.shown
    assert text.lstrip(character) == f"…\n{SITE}/schedule/" and len(text) > 500 and len(live) == 1


@each_app
def test_only_chosen_news_is_posted_once_each_and_three_seconds_apart(chat, apps, clock):
    for key, news in [("a", News.SOON), ("a", News.SOON), ("b", News.RESULTS), ("c", News.SOON)]:
        say(key, key, news)
    assert apps.requests == 1
    for _ in range(2):
        clock.shift(3)
        tasks.send_posts()
    assert [shown.text[0] for shown in apps.shown] == ["a", "c"]


@each_app
def test_a_rate_limit_is_waited_out(chat, apps, clock, staff_client):
    apps.answers = [LIMITED[chat.app]]
    say()
    clock.shift(99)
    tasks.send_posts()
    assert "needs a pause" in send_test(staff_client, chat) and apps.requests == 1
    clock.shift(1)
    tasks.send_posts()
    assert len(apps.shown) == 1


@pytest.mark.parametrize("app", ["discord"])
def test_discord_is_sent_nothing_once_it_says_that_it_will_take_no_more(chat, apps):
    apps.headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "20.5"}
    say()
    assert GroupChat.objects.get().paused_until == timezone.now() + timedelta(seconds=20.5)


@pytest.mark.parametrize("app", ["telegram"])
def test_a_telegram_group_is_followed_to_its_new_number(chat, apps):
    apps.chat_id = "-1009"
    say()
    assert len(apps.shown) == 1 and GroupChat.objects.get().address.chat_id == "-1009"


@each_app
def test_a_chat_that_is_gone_is_stopped_until_it_takes_a_test(chat, apps, clock, staff, staff_client):
    apps.answers = [GONE[chat.app]]
    say()
    clock.shift(3600)
    say(key="later")
    reason = {"discord": "404: Unknown Webhook", "slack": "410: channel_is_archived", "telegram": "bot was kicked"}
    assert apps.requests == 1 and reason[chat.app] in told(staff)[0]
    page = send_test(staff_client, chat)
    assert "The test is posted" in page and "has stopped posting" not in page


@pytest.mark.parametrize("app", ["slack"])
@pytest.mark.parametrize(("answer", "lasts", "shown"), [(500, 600, 1), (500, 30, 0), (400, 600, 0)])
def test_a_failure_is_tried_again_while_it_is_news_and_a_refusal_never(chat, apps, clock, answer, lasts, shown):
    apps.answers = [(answer, f"<html>{SLACK}")]
    say(until=timezone.now() + timedelta(seconds=lasts))
    assert Post.objects.get().last_error == f"Answered {answer}."
    clock.shift(60)
    tasks.send_posts()
    assert len(apps.shown) == shown and not Post.objects.get().next_attempt_at


@pytest.mark.parametrize("app", ["discord"])
def test_a_test_says_that_the_app_was_silent_and_is_not_tried_again(chat, apps, clock, staff_client, monkeypatch):
    monkeypatch.setattr(delivery, "SECONDS", 0.2)
    apps.hangs = True
    assert "did not get through. No answer within 0.2 seconds" in send_test(staff_client, chat)
    clock.shift(60)
    tasks.send_posts()
    assert Post.objects.get().attempts == 1


@each_app
def test_every_form_can_be_sent_twice_and_no_secret_is_shown_stored_or_logged(app, apps, staff_client):
    def post(path, data):
        pages.append(staff_client.post(path, data, follow=True).text)
        return pages[-1]

    pages, key = [], uuid4()
    assert "is added" in post(PAGE, form_for(app, apps)) and "already has" in post(PAGE, form_for(app, apps))
    own = GroupChat.objects.get().get_absolute_url()
    for words in ("The test is posted", "already been sent"):
        assert words in post(f"{own}test/", {"key": key})
    for words in ("Saved.", "Nothing was changed"):
        assert words in post(own, {"name": "Friday", "news": ["results"]})
    stored = [*GroupChat.objects.values(), *Post.objects.values()]
    for words in ("is removed", "already been removed"):
        assert words in post(f"{own}remove/", {})
    assert "has been removed" in post(f"{own}test/", {"key": uuid4()}) and "has been removed" in post(own, {})
    assert len(apps.shown) == 1 and "hush" not in str([pages, stored, *LogEntry.objects.values()])


@pytest.mark.parametrize(
    ("app", "wrong", "words"),
    [
        ("discord", {"url": ""}, "starts with https://discord.com"),
        ("slack", {"url": f"http://127.0.0.1{DISCORD}"}, "starts with https://hooks.slack.com"),
        ("telegram", {"token": "34:a/../b"}, "as BotFather gives it"),
        ("telegram", {"chat_id": "Our club"}, "or a public chat"),
    ],
)
def test_a_faulty_address_is_refused_and_the_form_keeps_it(app, apps, staff_client, wrong, words):
    page = staff_client.post(PAGE, form_for(app, apps) | wrong).text
    assert words in page and all(typed in page for typed in wrong.values()) and not GroupChat.objects.exists()


@pytest.mark.parametrize("app", ["discord"])
def test_a_private_address_is_refused_when_added_and_when_posted_to(chat, apps, settings, staff_client):
    settings.WEBHOOK_NETWORKS = []
    assert "private or loopback" in staff_client.post(PAGE, form_for("slack", apps)).text
    say()
    assert "private or loopback" in Post.objects.get().last_error and not apps.requests


def test_a_restore_without_the_secret_key_removes_the_chats_and_the_push_key(db, settings):
    make_group_chat()
    public_key()
    settings.SECRET_KEY = "another " * 10
    assert lost_secrets.discard().group_chats == 1
    assert not GroupChat.objects.exists() and not ServerKey.objects.exists()


@pytest.mark.parametrize("app", ["slack"])
def test_a_post_that_failed_is_not_tried_again_after_its_correction(chat, apps, clock):
    apps.answers = [(500, "")]
    say("At seven.")
    correct(lambda: "Called off.", ["/schedule/"])
    for _ in range(2):
        clock.shift(40)
        tasks.send_posts()
    assert [shown.text.splitlines()[0] for shown in apps.shown] == ["Called off."]
