import pytest

from casino.live.feeds import Address, Edition
from casino.live.standpoints import Standpoint
from casino.lobby.views import TABLES
from gameplay.realtime.relays.feeds import Audience


@pytest.mark.parametrize(("sockets", "seconds"), [(1, 1), (1000, 1.2), (2000, 1.4), (50_000, 1.4)])
def test_a_crowd_is_written_to_a_little_less_often(sockets, seconds):
    audience = Audience(Edition(Address(TABLES, "", 0), Standpoint(), ()))
    audience.readers = dict.fromkeys(range(sockets))
    assert audience.interval == pytest.approx(seconds, abs=0.01)
