"""What a phone does to a page: it interrupts the sound, and locks the screen."""

from casino.players.actors import SYSTEM
from tables.services import close_table
from tests.support.factories import make_player, make_table
from tests.support.live_room import wait_for

# Chromium has neither an iPhone's interruptions nor, when headless, a screen. So these two stand in for them.
INTERRUPTIBLE_AUDIO = """
    window.contexts = [];
    window.notes = [];
    window.AudioContext = class extends AudioContext {
        constructor() { super(); contexts.push(this); }
        get state() { return this.interruption ? "interrupted" : super.state; }
        async resume() {
            if (this.interruption === "lasting") throw new DOMException("Interrupted", "InvalidStateError");
            this.interruption = null;
            await super.resume();
        }
    };
    OscillatorNode.prototype.start = new Proxy(OscillatorNode.prototype.start, {
        apply: (start, tone, at) => (notes.push(tone.context.state), start.apply(tone, at)),
    });
"""
SCREEN = """
    window.locks = [];
    navigator.wakeLock.request = async () => {
        locks.push({ released: false, release() { this.released = true; } });
        return locks.at(-1);
    };
"""
ALERT = """async () => {
    notes.length = 0;
    await (await import("/static/gameplay/js/interaction/sound.js")).playAlert("turn", { sound: true });
    return notes;
}"""


def test_the_turn_alert_survives_an_interruption(visit):
    ann = visit(make_player())
    page = ann.page
    page.add_init_script(INTERRUPTIBLE_AUDIO)
    page.clock.set_fixed_time(0)  # so that no alert is dropped as stale on a slow machine
    ann.open(make_table())
    title = page.get_by_role("heading", level=1)
    assert page.evaluate(ALERT) == []
    title.click()
    assert page.evaluate(ALERT) == ["running"] * 2

    page.evaluate("contexts.at(-1).interruption = 'over'")
    assert page.evaluate(ALERT) == ["running"] * 2

    page.evaluate("contexts.at(-1).interruption = 'lasting'")
    assert page.evaluate(ALERT) == []
    title.click()
    assert page.evaluate(ALERT) == ["running"] * 2


def test_a_table_keeps_the_screen_on_until_it_closes(visit):
    ann = visit(make_player())
    page = ann.page
    page.add_init_script(SCREEN)
    ann.open(table := make_table())

    def released():
        return page.evaluate("locks.map((lock) => lock.released)")

    page.get_by_role("heading", level=1).click()
    assert released() == [False]
    page.evaluate("locks[0].release(), document.dispatchEvent(new Event('visibilitychange'))")
    assert released() == [True, False]

    close_table(table_id=table.pk, actor=SYSTEM)
    wait_for(lambda: released() == [True, True])
