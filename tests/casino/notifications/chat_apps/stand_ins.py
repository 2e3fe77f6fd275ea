"""Discord's and Slack's webhooks and Telegram's sendMessage on loopback, as their documentation describes them."""

import html
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

DISCORD, SLACK, TELEGRAM_TOKEN = "/api/webhooks/12/hush-hush", "/services/T1/B2/hushhush", "34:hush-hush"
# How each says that it is gone, and that it is being sent too much.
GONE = {
    "discord": (404, {"message": "Unknown Webhook", "code": 10015}),
    "slack": (410, "channel_is_archived"),
    "telegram": (403, {"ok": False, "error_code": 403, "description": "Forbidden: bot was kicked"}),
}
LIMITED = {
    "discord": (429, {"message": "You are being rate limited.", "retry_after": 99.5, "global": False}),
    "slack": (429, "rate_limited", {"Retry-After": "100"}),
    "telegram": (429, {"ok": False, "description": "Too Many Requests", "parameters": {"retry_after": 100}}),
}


class Shown(NamedTuple):
    text: str
    live: list[str]  # what the app would turn into a mention, a link or markup


def discord(message):
    if not 0 < len(content := message["content"]) <= 2000:
        return None
    live = re.findall(r"https?://\S+|[*_~`|<>\[]|^[#-]|^\d+\.", re.sub(r"\\\W|\\_", " ", content), re.MULTILINE)
    if message.get("allowed_mentions") != {"parse": []}:
        live += re.findall("@everyone|@here", content)
    return Shown(re.sub(r"\\(\W|_)", r"\1", content), live)


def slack(message):
    parts = [block["text"] for block in message["blocks"]]
    if not all(0 < len(part["text"]) <= 3000 for part in parts):
        return None
    live = re.findall("<(.*?)>", message["text"] + "".join(part["text"] for part in parts))
    marked = [part["text"] for part in parts if part["type"] == "mrkdwn"] + [message["text"]] * message.get("mrkdwn", 1)
    live += re.findall("[*_~`]", "".join(marked))
    return Shown("\n".join(html.unescape(re.sub("<(.*?)>", r"\1", part["text"])) for part in parts), live)


def telegram(message):
    units = bytearray(message["text"].encode("utf-16-le"))
    if not 0 < len(units) // 2 <= 4096 or "parse_mode" in message:
        return None
    for entity in message["entities"]:
        start, length = entity["offset"], entity["length"]
        units[2 * start : 2 * (start + length)] = (" " * length).encode("utf-16-le")
    return Shown(message["text"], re.findall(r"https?://\S+|[@#/]\w+|\w+\.[a-z]{2,}", units.decode("utf-16-le")))


class Apps(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin, self.over = f"http://127.0.0.1:{self.server_port}", threading.Event()
        self.shown, self.requests, self.answers, self.hangs, self.headers = [], 0, [], False, {}
        self.chat_id = "-100"

    def answer(self, path, message):
        if self.answers:
            return self.answers.pop(0)
        if path == f"{DISCORD}?wait=true":
            shown, yes, no = discord(message), {"id": "1"}, {"message": "Invalid Form Body", "code": 50035}
        elif path == SLACK:
            shown, yes, no = slack(message), "ok", "invalid_blocks"
        elif path == f"/bot{TELEGRAM_TOKEN}/sendMessage":
            if message["chat_id"] != self.chat_id:
                return 400, {"ok": False, "parameters": {"migrate_to_chat_id": int(self.chat_id)}}
            shown, yes, no = telegram(message), {"ok": True}, {"ok": False, "description": "message is too long"}
        else:
            return 404, "no_service"
        self.shown += [shown] * bool(shown)
        return (200, yes, self.headers) if shown else (400, no)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert self.headers["Content-Type"] == "application/json"
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests += 1
        if self.server.hangs:
            self.server.over.wait()
            return
        status, body, *headers = self.server.answer(self.path, message)
        with suppress(OSError):
            self.send_response_only(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())
