"""A page's socket, which watches what the page's HTML asks for, as its scripts would."""

import json
import re

import httpx

from tests.support.live_room import cookie_for
from tests.support.table_client import connect_to


def patched(old, patch):
    return [line for part in patch for line in (old[slice(*part)] if isinstance(part, list) else [part])]


class PageClient:
    def __init__(self, url, player, path="/", **overrides):
        """`overrides` replace fields of the `watch` command."""
        self.cookie = player and cookie_for(player)
        html = httpx.get(url + path, cookies=dict([self.cookie]) if player else None, trust_env=False).text
        names = " ".join(re.findall(r'data-(?:news|hears)="([^"]+)"', html)).split()
        self.asked = {"player": player and player.pk, "news": names, "feeds": re.findall(r'data-feed="([^"]+)"', html)}
        locale = "".join(re.findall(r'data-locale="(\w+)"', html))
        self.socket = connect_to(url, f"/ws/v1/page/?locale={locale}", self.cookie)
        self.heard, self.news, self.lines = [], {}, {}
        self.watch(**overrides)

    def watch(self, **overrides):
        self.socket.send(json.dumps({"type": "watch", "id": "watch"} | self.asked | overrides))

    def hear(self):
        self.heard.append(text := self.socket.recv(timeout=20))
        message = json.loads(text)
        if message["type"] == "news":
            self.news |= {name: item["value"] for name, item in message["news"].items()}
        elif message["type"] == "feed":
            self.lines[message["feed"]] = patched(self.lines.get(message["feed"]), message["patch"])
        return message

    def until(self, condition):
        for _ in range(200):
            if condition():
                return self
            self.hear()
        raise AssertionError("It never happened.")

    def until_shown(self, text):
        return self.until(lambda: text in self.html)

    @property
    def html(self):
        return "\n".join(line for lines in self.lines.values() for line in lines)
