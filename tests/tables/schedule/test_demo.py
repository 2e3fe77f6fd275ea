from casino.ops.audit.room import audit
from casino.ops.demo import schedule as demo
from casino.players.actors import SYSTEM
from tables.schedule import selectors
from tables.schedule.models import ScheduledGame
from tables.tournaments.models import Structure
from tables.tournaments.services import managing as tournaments


def test_the_demos_week_is_full_and_its_bots_turn_up_months_later(time, settings):
    settings.DEMO = True
    for name in {"Turbo", "Regular"} - set(Structure.objects.values_list("name", flat=True)):  # flushed by other tests
        tournaments.save_structure(actor=SYSTEM, name=name, levels=[[10, 10, 600], [20, 20, 600]])
    demo.publish_week()
    for _ in range(4):
        time.reach(time.now, weeks=3)
    time.reach(time.now)
    assert len(selectors.week(time.now.date())) == 7

    game = ScheduledGame.objects.filter(status="planned", series__kind="cash").earliest("starts_at")
    demo.play_regulars()
    assert game.reservations.count() == 2
    time.reach(game.starts_at, minutes=-1)
    demo.play_regulars()
    time.reach(game.starts_at)
    demo.play_regulars()
    assert game.tables.get().sittings.count() == 4
    assert ScheduledGame.objects.filter(tournament__entry_count=2).exists()
    assert audit().problems == []
