from casino.core.messaging.bus import bus
from casino.live import news
from casino.live.standpoints import Standpoint
from casino.membership.administration import set_role
from tests.support.factories import make_staff


def test_a_lost_role_is_told_to_open_pages_without_waiting_for_a_sweep(
    db, monkeypatch, django_capture_on_commit_callbacks
):
    manager, demoted, published = make_staff(), make_staff("floor"), []
    monkeypatch.setattr(bus, "publish", lambda *message: published.append(message))
    with django_capture_on_commit_callbacks(execute=True):
        set_role(player_id=demoted.pk, role="", actor=manager)
    assert (news.GROUP, {"type": "news", "players": [demoted.pk]}) in published
    assert news.find("standpoint").of([demoted.pk])[demoted.pk] == Standpoint(role="")
