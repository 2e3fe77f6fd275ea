import json
import os
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

ROOT = Path(__file__).parents[3]
HAND = """\
variant = "N5DHL"
antes = [10, 10, 10]
min_bet = 10
starting_stacks = [25, 100, 100]
_rake_basis_points = 600
_rake_cap = 4
actions = [
  "d dh p1 As2d3c7hKs", "d dh p2 QsQcJcJhTs", "d dh p3 9s9d8c4s2h", "p1 cbr 15", "p2 cc", "p3 cbr 30", "p2 cc",
  "p1 sd Ks", "d dh p1 Jk", "p2 sd", "p3 sd", "p2 cbr 20", "p3 f",
]
"""
STORY = """\
Hand 1
  California High/Low Split: ante 10, minimum bet 10, rake 6% up to 4
  Deal
    Zoë (p1) antes 10 of 25 and is dealt As 2d 3c 7h Ks
    p2 antes 10 of 100 and is dealt Qs Qc Jc Jh Ts
    p3 antes 10 of 100 and is dealt 9s 9d 8c 4s 2h
  First betting round
    Zoë (p1) bets 15
    p2 calls 15
    p3 raises to 30
    p2 calls 15
  Draw
    Zoë (p1) discards Ks and draws Jk
    p2 stands pat
    p3 stands pat
  Second betting round
    p2 bets 20
    p3 folds
  Showdown
    Zoë (p1) shows As 2d 3c 7h Jk. High: pair of aces. Low: 7-4-3-2-A
    p2 shows Qs Qc Jc Jh Ts. High: two pair, queens and jacks. Low: two pair, queens and jacks
  Uncalled
    p2 takes back 20
  Main pot: 75, less 4 rake
    p2 wins 36 for high with two pair, queens and jacks; that includes an odd chip
    Zoë (p1) wins 35 for low with 7-4-3-2-A; the joker is a four
  Side pot 1: 30
    p2 wins 30 uncontested
  Finishing stacks
    Zoë (p1) has 35 (+10)
    p2 has 126 (+26)
    p3 has 60 (-40)

Hands replayed: 1. No record disagrees.
"""
RESULT = {"hand": "1", "finishing_stacks": [35, 126, 60], "rake": 4}


@pytest.fixture
def replay(tmp_path):
    """Gives what the command printed, and the error with which it exits 1, if any."""

    def run(content, *options):
        file, out = tmp_path / "hands.phhs", StringIO()
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            call_command("replay", file, *options, stdout=out, stderr=StringIO())
        except CommandError as error:
            return out.getvalue(), str(error)
        return out.getvalue(), ""

    return run


def test_it_tells_the_story(replay):
    assert replay(HAND + 'players = ["Zoë", "", ""]') == (STORY, "")


def test_it_needs_no_database_and_creates_no_files(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "replay", ROOT / "tests/hands/examples.phhs", "--json"]
    environment = {**os.environ, "STEELWHEEL_DATA_DIR": str(tmp_path / "data")}
    del environment["DJANGO_SETTINGS_MODULE"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    lines = done.stdout.splitlines()
    assert (len(lines), lines[0]) == (41, '{"hand": "1", "finishing_stacks": [105, 90, 105], "rake": 0}')
    assert (done.stderr, list(tmp_path.iterdir())) == ("", [])


def test_json_has_one_line_a_hand_and_a_bad_hand_stops_no_other(replay):
    hands = [HAND.replace("min_bet", "bet"), HAND.replace("cbr 30", "cbr 20"), HAND.replace('"p3 f",', ""), HAND]
    out, error = replay("".join(f"[{number}]\n{hand}" for number, hand in enumerate(hands, 1)), "--json")
    assert [json.loads(line) for line in out.splitlines()] == [
        {"hand": "1", "unreadable": True, "reason": "Missing required field `min_bet`."},
        {"hand": "2", "illegal_action": 6, "reason": "The smallest raise is to 30."},
        {"hand": "3", "unfinished": True, "reason": "p3 is to act."},
        {**RESULT, "hand": "4"},
    ]
    assert error.endswith("(2 of 4): 1, 2")


@pytest.mark.parametrize(
    ("record", "disagreement"),
    [
        (HAND + "finishing_stacks = [36, 125, 60]", "[36, 125, 60], but its actions give [35, 126, 60]"),
        (HAND + "winnings = [36, 65, 0]", "but its actions give [35, 66, 0]"),
        (HAND + "_rake = 0", "_rake = 0, but its actions give 4"),
        (HAND + "_illegal_action = 6", "but its actions give no refusal"),
        (HAND.replace("cbr 30", "cbr 20") + "_illegal_action = 7", "Action 6 is refused, but the record says"),
        (HAND.replace("cbr 30", "cbr 20"), "the record gives it as played"),
        (HAND.replace('"p3 f",', "") + "finishing_stacks = [35, 126, 60]", "but its actions give [0, 40, 60]"),
    ],
)
def test_a_disagreement_is_pointed_out_and_fails(replay, record, disagreement):
    out, error = replay(record)
    assert disagreement in out
    assert "1 of 1" in error


def test_json_gives_the_computed_result_and_not_the_recorded_one(replay):
    out, error = replay(HAND + "finishing_stacks = [1, 1, 1]\n_rake = 9", "--json")
    assert (json.loads(out), bool(error)) == (RESULT, True)


@pytest.mark.parametrize(
    "content",
    [
        ("\ufeff" + HAND.replace("\n", "\r\n")).encode(),
        HAND.replace("[10, 10, 10]", "[10.0, 10.0, 10.0]").replace('"', "'"),
        f"# Friday\n\n{HAND}time = 20:15:00\n[_notes]\nseen = true",
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(replay, content):
    out, error = replay(content, "--json")
    assert (json.loads(out), error) == (RESULT, "")


@pytest.mark.parametrize(
    ("was", "becomes", "reason"),
    [
        ("N5DHL", "NT", "only N5DHL, N5DHLD, P5DHL, P5DHLD, F5DHL, F5DHLD"),
        ("N5DHL", "F5DHL", "Missing required field `small_bet`"),
        ("min_bet", "small_bet", "Missing required field `min_bet`"),
        ("_rake_cap = 4", "_rake_cap = 4\n_drop = 2", "in place of a rake"),
        ("[10, 10, 10]", "[10, 10]", "one entry for each of the 3 players"),
        ("[10, 10, 10]", "[0, 0, 30]", "the same for everyone"),
        ("[25, 100, 100]", "[25]", "2 to 8 players"),
        ("[25, 100, 100]", "[25, 0, 100]", "starting_stacks[1]"),
        ("[25, 100, 100]", "[25, 99.5, inf]", "starting_stacks[1]"),
        ("[25, 100, 100]", f"[25, 100, {10**30}]", "starting_stacks[2]"),
        ("[25, 100, 100]", "[5, 100, 100]\nante_trimming_status = false", "ante_trimming_status"),
        ("_rake_cap = 4", "", "always has a cap"),
        ("min_bet", "blinds_or_straddles = [1, 2, 0]\nmin_bet", "no blinds"),
        ("min_bet", "seats = [1, 1, 2]\nmin_bet", "two players in one seat"),
        ('"p3 f"', "3", "actions[12]"),
        pytest.param('"p3 f",', '"",' * 10_000, "length <= 10000", id="too many actions"),
    ],
)
def test_an_unreadable_hand_names_the_cause(replay, was, becomes, reason):
    out, error = replay(HAND.replace(was, becomes))
    assert "Unreadable" in out
    assert reason in out
    assert error


BAD_FILES = {
    "holds no hands": "# nothing yet",
    "line 2": "[1]\nvariant = N5DHL",
    "save it as UTF-8": HAND.encode("utf-16"),
    "(at line 13, column 11)": f"# Friday\n[1]\n{HAND}variant = N5DHL",
    "line 1 is nested too deeply.": "a = " + "[" * 1000,
    "5,000 keys, arrays and tables": "a = [" + "{}," * 100_000 + "]",
    "too many fields": "".join(f"a{number}.b.c = 1\n" for number in range(50_000)),
    "8 dotted parts": "".join(f"a{number}{'.a' * 990} = 1\n" for number in range(200)),
    "a key may have 8": "[a" + ' . "a"' * 100_000 + "]",
    "line 2 is nested too deeply": "\n[1]\na = {a" + ".'a'" * 8 + " = 1}",
    "over 100 characters": "a = " + "9" * 5000,
    "a number or a key": "a = 0x" + "f" * 1_000_000,
    "larger than 400 KB": "actions = [" + '"p1 cc",' * 1_000_000 + "]",
    "line 1 is larger": HAND + "[_notes]\na = '" + "a" * 400_000 + "'",
    "is larger than": "a = " + '\\"""' * 200_000,
}


@pytest.mark.parametrize("reason", BAD_FILES)
def test_a_bad_file_names_the_cause(replay, reason):
    out, error = replay(BAD_FILES[reason])
    assert not out
    assert reason in error


def test_the_hands_before_a_broken_one_are_told(replay):
    out, error = replay(f"[1]\n{HAND}[2]\n{HAND}[1]\n{HAND}", "--json")
    assert [json.loads(line) for line in out.splitlines()] == [RESULT, {**RESULT, "hand": "2"}]
    assert "the rest of" in error
    assert "[1] is used again at line 23" in error


def test_it_gives_up_on_a_file_of_headings(replay, monkeypatch):
    monkeypatch.setattr("gameplay.management.commands.replay.MAX_UNREADABLE", 5)
    out, error = replay("".join(f"[{number}]\n" for number in range(100)), "--json")
    assert (len(out.splitlines()), error.endswith("Over 5 of its hands cannot be read.")) == (6, True)


@pytest.mark.parametrize("variant", ["NT", "F2L3D", "L5DHL"])
def test_a_variant_that_is_not_dealt_is_named_whatever_its_fields(replay, variant):
    out, _ = replay(f'variant = "{variant}"\nsmall_bet = 0.5\nantes = [0.25]\nactions = []', "--json")
    assert json.loads(out)["reason"].startswith(f"`variant` is '{variant}', and only N5DHL, N5DHLD, P5DHL")


def test_a_file_that_is_too_large_is_refused(replay):
    assert "larger than 32 MB" in replay(b"#" * 32_000_001)[1]


@pytest.mark.parametrize(("name", "reason"), [("absent.phh", "No such file"), ("", "Is a directory")])
def test_a_path_that_is_no_file_names_the_cause(tmp_path, name, reason):
    with pytest.raises(CommandError, match=reason):
        call_command("replay", tmp_path / name)


def test_a_records_text_cannot_drive_the_terminal(replay):
    text = r"\u001b[2J\u009b\r\nHand 2\u202e"
    fields = f'players = ["{text}", "", ""]\n_title = "{text}"\ntable = "{text}"'
    out, error = replay(f'["{text}"]\n' + HAND.replace("p3 f", f"p3 {text}") + fields)
    assert r"\x1b[2J\x9b\r\nHand 2\u202e (p1) bets 15" in out
    assert all(line.isprintable() for line in [*out.split("\n"), error])
    assert "\nHand 2" not in out
