import json

from playwright.sync_api import expect

from casino.ledger.accounts import wallet_balance
from casino.players.sessions import end_all
from tests.browser.visitor import Visitor, dealt_table, to_act
from tests.support.factories import make_table, seat_players
from tests.support.live_room import wait_for


class SocketProxy:
    """Stands between a page and the server, and loses what it is told to."""

    def __init__(self, page):
        self.page, self.sent, self.heard, self.lose = page, [], [], lambda message: False
        page.route_web_socket("**/ws/**", self.connect)

    def connect(self, socket):
        self.socket, server = socket, socket.connect_to_server()
        socket.on_message(lambda text: (self.sent.append(json.loads(text)), server.send(text)))
        server.on_message(lambda text: self.relay(text, socket))

    def relay(self, text, socket):
        self.heard.append(message := json.loads(text))
        if not self.lose(message):
            socket.send(text)

    def wait_for_the_answer(self, id):
        """Messages are relayed only during a call to the browser."""
        wait_for(lambda: self.page.evaluate("true") and any(message.get("id") == id for message in self.heard))

    def ids(self, kind):
        return [command["id"] for command in self.sent if command["type"] == kind]


def seated_behind_a_proxy(visit):
    table = make_table()
    ann = visit(*seat_players(table, [1000], wallet=500))
    proxy = SocketProxy(ann.page)
    ann.open(table).choose("Top up")
    ann.dialog.get_by_role("textbox").fill("200")
    return ann, proxy


def test_a_reload_and_a_second_tab_resume_the_hand(visit):
    table, players = dealt_table(visit)
    first = to_act(players)
    hand = first.hand()
    first.page.reload()
    assert first.hand() == hand

    tab = Visitor(first.player, first.page.context.new_page()).open(table)
    assert tab.hand() == hand
    tab.press("Bet 10")
    expect(first.turn).to_have_count(0)
    expect(to_act(players).button("Call 10")).to_be_visible()


def test_a_move_made_while_the_connection_is_down_is_played(visit):
    table, players = dealt_table(visit)
    first = to_act(players)
    proxy = SocketProxy(first.page)
    hand = first.open(table).hand()

    proxy.lose = lambda message: True
    proxy.socket.close(code=1012)
    expect(first.banners).to_contain_text("Reconnecting")
    first.press("Bet 10")
    proxy.lose = lambda message: False
    proxy.socket.close(code=1012)

    expect(to_act(players).button("Call 10")).to_be_visible()
    expect(first.banners).to_be_empty()
    assert first.hand() == hand


def test_a_command_whose_answer_is_lost_takes_effect_once(visit):
    ann, proxy = seated_behind_a_proxy(visit)
    proxy.lose = lambda message: message["type"] == "ok"
    ann.press("Add 200")
    expect(ann.seat(1)).to_contain_text("1,200")
    proxy.wait_for_the_answer(*proxy.ids("top_up"))
    proxy.lose = lambda message: False
    proxy.socket.close(code=1012)

    expect(ann.dialog).to_be_hidden()
    first, again = proxy.ids("top_up")
    assert first == again
    assert wallet_balance(ann.player.pk) == 300


def test_a_command_is_sent_again_after_unavailable(visit):
    ann, proxy = seated_behind_a_proxy(visit)
    proxy.lose = lambda message: message["type"] == "ok"
    ann.press("Add 200")
    expect(ann.seat(1)).to_contain_text("1,200")
    (first,) = proxy.ids("top_up")
    proxy.lose = lambda message: message["type"] == "ok" and len(proxy.ids("top_up")) == 1
    proxy.socket.send(json.dumps({"type": "error", "id": first, "code": "unavailable", "message": "Send it again."}))

    expect(ann.dialog).to_be_hidden()
    assert proxy.ids("top_up") == [first, first]
    assert wallet_balance(ann.player.pk) == 300


def test_a_missed_update_is_made_good(visit):
    ann, proxy = seated_behind_a_proxy(visit)
    proxy.lose = lambda message: message["type"] == "update" and "stack" in json.dumps(message)
    ann.press("Add 200")
    ann.choose("Sit out")
    expect(ann.action_panel).to_contain_text("You are sitting out")
    expect(ann.seat(1)).to_contain_text("1,200")
    assert proxy.ids("sync")


def test_a_signed_out_player_is_taken_to_sign_in(visit):
    ann, _ = seated_behind_a_proxy(visit)
    end_all(ann.player.pk)
    expect(ann.button("Sign in")).to_be_visible()


def test_a_change_of_network_is_noticed_at_once(visit):
    ann = visit(*seat_players(table := make_table(), [1000]))
    ann.page.clock.install()  # and stopped below, so that no timeout can be what notices
    ann.open(table).page.clock.pause_at(ann.page.evaluate("Date.now() / 1000 + 2"))
    ann.page.evaluate("dispatchEvent(new Event('offline'))")
    expect(ann.banners).to_contain_text("Reconnecting")
    ann.page.clock.resume()
    expect(ann.banners).to_be_empty()


def test_a_phone_that_wakes_does_not_trust_its_old_socket(visit):
    ann, proxy = seated_behind_a_proxy(visit)
    old, proxy.lose = proxy.socket, lambda message: proxy.socket is old
    wake = "document.dispatchEvent(new Event('visibilitychange')), document.querySelector('.banners').textContent"
    assert ann.page.evaluate(wake) == ""
    ann.page.clock.set_system_time(ann.page.evaluate("Date.now() / 1000 + 600"))
    assert "Reconnecting" in ann.page.evaluate(wake)
    expect(ann.banners).to_be_empty()


def test_a_table_that_falls_silent_asks_for_another_process(visit):
    table = make_table()
    ann = visit(*seat_players(table, [1000]))
    proxy = SocketProxy(ann.page)
    ann.page.clock.install()
    expect(ann.open(table).seat(1)).to_contain_text("1,000")

    def silence():
        silent = proxy.socket
        proxy.lose = lambda message: proxy.socket is silent
        wait_for(lambda: ann.page.clock.run_for(1000) or proxy.socket is not silent)
        expect(ann.banners).to_be_empty()
        return silent.url

    first, second = silence(), silence()
    assert "retry=" not in first and "retry=" in second
    assert proxy.socket.url not in (first, second)
