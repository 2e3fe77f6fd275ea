"""An embedded room behind deploy/Caddyfile, as the docs set it up."""

import pytest

from harness.temp_servers import free_port
from tests.full_stack.proxies import CADDY, Front, start_caddy
from tests.support.installation import Installation
from tests.support.table_client import play_hand

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CADDY, reason="It needs Caddy.")]


def test_it_deals_over_tls_and_caddy_logs_no_secret_address(tmp_path, monkeypatch):
    front, port = Front(tmp_path), free_port()
    monkeypatch.setenv("SSL_CERT_FILE", str(front.trusted))
    with Installation(tmp_path).migrated() as room:
        changes = {"https://cards.example.org": front.url, "8000": port, "30s": "1s"}
        start_caddy(room, front, "caddy run --config /etc/caddy/Caddyfile", changes)
        with front.browser() as browser:
            assert browser.get("/join/0pen5esame/").status_code == 502
            room.env["STEELWHEEL_URL"] = front.url
            room.start(f"steelwheel serve --port {port}")
            room.wait_until_serving(f"http://127.0.0.1:{port}")
            assert browser.get("/healthz").is_success
        assert play_hand(room.connect(front.url, room.seat_three()))["hand"]["log"]
        assert "0pen5esame" not in room.log.read_text()
