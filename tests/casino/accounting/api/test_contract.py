"""The schema and the guide, held against a real server."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from casino.accounting.api.views.docs import document
from casino.cashier.models import Receipt
from casino.core.http import api_problems
from casino.ops.audit.room import audit
from tests.casino.accounting.api.calling import busy_day, make_key
from tests.casino.cashier.cage import at_work, sell
from tests.support.factories import make_player
from tests.support.live_room import ROOT

GUIDE = (ROOT / "docs/api.md").read_text()
DIRECT = os.environ | {"NO_PROXY": "*", "no_proxy": "*"}


@pytest.fixture(scope="module")
def ids(running_room, django_db_blocker):
    with django_db_blocker.unblock():
        return busy_day(2) | busy_day(0)


def fields(value):
    """The names in a piece of JSON, at every depth."""
    if isinstance(value, dict):
        return {*value, *(f"{name}.{inner}" for name in value for inner in fields(value[name]))}
    return fields(value[0]) if isinstance(value, list) and value else set()


def test_the_schema_is_valid_and_the_guide_covers_it():
    validate_schema(document())
    assert not GENERATOR_STATS
    for path in document()["paths"]:
        assert re.sub(r"{\w+}/$", "", path.removeprefix("/api/v1/")).replace("{id}", "ID") in GUIDE
    for name, (status, _) in api_problems.TYPES.items():
        assert f"| {status} | `{name}` |" in GUIDE


def test_the_guides_examples_work_and_answer_as_shown(room, ids, tmp_path):
    variables = DIRECT | {"ROOM": room.url, "KEY": make_key(), "PLAYER": str(ids["players"])}
    examples = re.findall(r"```sh\n(curl .*?)```\s*(?:```json\n(.*?)```)?", GUIDE, re.DOTALL)
    assert len(examples) == GUIDE.count("\ncurl ") > 5
    for command, shown in examples:
        done = subprocess.run(["sh", "-c", command], env=variables, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, command
        assert (api_problems.TYPE_PREFIX in done.stdout) == (api_problems.TYPE_PREFIX in shown), done.stdout
        if shown:
            assert fields(json.loads(shown)) == fields(json.loads(done.stdout)), command
    assert "Journal No." in (tmp_path / "quickbooks.csv").read_text()


def schemathesis(room, folder, *options, more_config=""):
    config = folder / "schemathesis.toml"
    config.write_text(Path(__file__).with_name(config.name).read_text() + more_config)
    command = [sys.executable, "-m", "schemathesis.cli", "--config-file", config, "run", f"{room.url}/api/v1/schema/"]
    command += ["--header", f"Authorization: Bearer {make_key()}", *options]
    done = subprocess.run(command, env=DIRECT, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_schemathesis_finds_nothing(room, ids, tmp_path):
    schemathesis(room, tmp_path)


@pytest.mark.slow
def test_nor_in_writes_that_the_room_accepts(room, ids, tmp_path):
    """Left to itself it names players and receipts that do not exist, and repeats its keys."""
    players, cashier = [make_player() for _ in range(20)], at_work()
    real = {
        "body.player": [player.pk for player in players],
        "body.receipt": [sell(cashier, player, 900).number for player in players * 2],
        "body.amount": [1, 7, 250, 1001],
        "header.Idempotency-Key": [f"key-{number}" for number in range(5000)],
    }
    config = "".join(f"[dictionaries.d{n}]\nvalues = {values}\n" for n, values in enumerate(real.values()))
    config += "[parameters]\n" + "".join(f'"{name}" = {{ dictionary = "d{n}" }}\n' for n, name in enumerate(real))
    options = ["--include-method=POST", "--phases=fuzzing", "--mode=positive", "--max-examples=40"]
    before = Receipt.objects.latest("number").number
    schemathesis(room, tmp_path, *options, more_config=config)
    posted = Counter(Receipt.objects.filter(number__gt=before).values_list("kind", flat=True))
    assert posted.keys() == {"sale", "redemption", "promotion", "adjustment", "reversal"}
    assert audit().problems == []
