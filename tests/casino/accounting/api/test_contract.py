"""The schema and the guide, held against a real server."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from casino.accounting.api import problems
from casino.accounting.api.views.docs import document
from tests.casino.accounting.api.calling import busy_day, make_key
from tests.room import ROOT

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
    for name, (status, _) in problems.TYPES.items():
        assert f"| {status} | `{name}` |" in GUIDE


def test_the_guides_examples_work_and_answer_as_shown(room, ids, tmp_path):
    variables = DIRECT | {"ROOM": room.url, "KEY": make_key(), "PLAYER": str(ids["players"])}
    examples = re.findall(r"```sh\n(curl .*?)```\s*(?:```json\n(.*?)```)?", GUIDE, re.DOTALL)
    assert len(examples) == GUIDE.count("\ncurl ") > 5
    for command, shown in examples:
        done = subprocess.run(["sh", "-c", command], env=variables, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, command
        assert (problems.TYPE_PREFIX in done.stdout) == (problems.TYPE_PREFIX in shown), done.stdout
        if shown:
            assert fields(json.loads(shown)) == fields(json.loads(done.stdout)), command
    assert "Journal No." in (tmp_path / "quickbooks.csv").read_text()


@pytest.mark.slow
def test_schemathesis_finds_nothing(room, ids, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "--config-file", Path(__file__).with_name("schemathesis.toml")]
    command += ["run", f"{room.url}/api/v1/schema/", "--header", f"Authorization: Bearer {make_key()}"]
    done = subprocess.run(command, env=DIRECT, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
