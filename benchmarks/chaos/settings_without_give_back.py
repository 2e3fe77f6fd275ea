"""Settings for a room whose clock never gives lost time back, to show that the run notices."""

from benchmarks.settings import *  # noqa: F403
from gameplay.dealer import deadlines

deadlines.turn_began_after_outage = lambda state, tick: state.turn_began
