"""`deno lint` does not know a browser's globals and does not follow imports, so the type checker looks for both."""

import os
import re
import subprocess

import pytest
from deno import find_deno_bin

from tests.support.live_room import ROOT

# An unknown name, module or export. The scripts declare no types, so the checker's other complaints do not apply.
UNRESOLVED = re.compile(r"^TS(?:2304|2305|2307|2459|2552|2724|18004) .*\n(?:.*\n)*?\s+at .*", re.MULTILINE)


@pytest.mark.slow
def test_every_name_and_import_in_the_scripts_exists(tmp_path):
    control = tmp_path / "control.js"
    control.write_text('// @ts-check\nimport { gone } from "./other.js";\nmisspelled(gone);\n')
    (tmp_path / "other.js").write_text("export {};")
    scripts = [path for package in ("casino", "gameplay", "tables") for path in (ROOT / package).rglob("*.js")]
    output = subprocess.run(
        [find_deno_bin(), "check", "--config", ROOT / "deno.json", control, *scripts],
        env=os.environ | {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    ).stderr
    found = UNRESOLVED.findall(output)
    assert [error for error in found if "control.js" not in error] == []
    assert len(found) == 2, output
