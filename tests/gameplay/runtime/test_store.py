from msgspec.structs import replace

from gameplay.runtime import store


def test_of_states_written_together_only_those_made_from_the_current_version_land(felt):
    current, outdated = felt(), felt()
    states = [replace(table.state, version=table.state.version + 1, button=7) for table in (outdated, current)]
    outdated.deal()
    assert store.write_many([store.Write.of(state) for state in states]) == [False, True]
    assert (outdated.state.button, current.state) == (1, states[1])
