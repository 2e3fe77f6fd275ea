"""The wheel, built here and installed in a new environment that cannot see the checkout. It needs a package index."""

import re
import sys
from zipfile import ZipFile

import pytest

from harness.temp_servers import free_port
from tests.support.installation import Installation, get, signed_in
from tests.support.live_room import ROOT, wait_for

pytestmark = pytest.mark.slow

PLACES = {"casino": "casino", "gameplay": "gameplay", "tables": "tables", "templates": "casino/templates"}
PAGES = {
    "guest": "/ /tables/1/ /wallet/ /hands/ /schedule/ /tournaments/ /rules/declare/",
    "manager": "/floor/ /cashier/ /players/ /accounting/ /integrations/ /admin/ /api/v1/docs/",
}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    Installation(folder).run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def packed(wheel):
    with ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def test_it_holds_every_module_migration_template_and_static_file_and_nothing_else(wheel):
    assert packed(wheel) == {
        f"{place}/{path.relative_to(ROOT / folder)}"
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_its_demo_serves_every_asset_deals_hands_and_passes_the_audit(wheel, tmp_path):
    programs, port = tmp_path / "environment" / "bin", free_port()
    with Installation(tmp_path, cwd=tmp_path, PATH=str(programs), PYTHONPATH="") as room:
        room.run(sys.executable, "-m", "venv", programs.parent)
        room.run("pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", wheel)
        room.start(f"steelwheel serve --demo --port {port}")
        url = room.wait_until_serving(f"http://127.0.0.1:{port}")
        password = re.search(r"as staff: \S+ / (\S+)", room.log.read_text())[1]

        assets = {"/static/" + name.partition("/static/")[2] for name in packed(wheel) if "/static/" in name}
        for username, pages in PAGES.items():
            with signed_in(url, username, password) as browser:
                for path in pages.split():
                    page = browser.get(path, follow_redirects=True)
                    assert (page.status_code, page.url.path) == (200, path)
                    assets |= set(re.findall(r'(?:href|src)="(/static/[^"#]+)', page.text))
        assert {"admin", "casino", "django_htmx", "gameplay"} <= {part for asset in assets for part in asset.split("/")}
        assert [asset for asset in assets if get(url + asset).status_code != 200] == []

        room.data /= "demo"
        hands = "SELECT COUNT(*) FROM gameplay_playedhand"
        before = room.query(hands)
        wait_for(lambda: room.query(hands) > before, seconds=120)
        assert "Every chip is accounted for." in room.manage("audit", "--demo")
        assert "Traceback" not in room.log.read_text()
