import tomli
from hypothesis import given
from hypothesis import strategies as st

from gameplay import phh
from gameplay.phh.record import MAX_ACTIONS, MAX_CHIPS

VALUES = [
    "1.5",
    '"a.b.c.d.e.f.g.h.i.j [ # \\" \' "',
    "'\\'",
    '"""\n[7]\n\\"""\n[8]\n""""',
    "'''\n[7]\n\"\"\"''''",
    '"""a\\\n[7]"""',
    "[\n[7]\n]",
    "[ # ] '''\n  [7],\n  ['a']\n]",
    "{a.b = [1], c = '}'}",
    '1 # """ .........',
]
HEADINGS = ["[N]", "  [ N ] # [", '["N.1"]', "['N']", '["\\"N"]', "[N.notes]", "[N]\n[[N.notes]]"]


@given(
    st.lists(st.tuples(st.sampled_from(HEADINGS), st.lists(st.sampled_from(VALUES), max_size=4)), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
)
def test_hand_by_hand_a_file_reads_as_it_does_whole(hands, newline):
    lines = []
    for number, (heading, values) in enumerate(hands):
        lines += [heading.replace("N", str(number)), *(f"k{key} = {value}" for key, value in enumerate(values))]
    text = "\n".join(lines).replace("\n", newline)
    assert phh.tables_in(text) == tomli.loads(text)


def test_a_hand_is_given_before_the_next_is_parsed():
    assert next(phh.hands_in(b"[1]\na = 1\n[2]\nnot TOML")) == ("1", {"a": 1})


def test_the_longest_hand_is_within_the_limits():
    text = "actions = [\n" + f'    "p1 cbr {MAX_CHIPS}",\r\n' * MAX_ACTIONS + "]\n_a.b.c.d.e.f.g.h = 1"
    assert len(phh.tables_in(text)["1"]["actions"]) == MAX_ACTIONS
