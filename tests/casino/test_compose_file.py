"""What can be told of the deployment's files by reading them. tests/full_stack/test_deployment.py runs them."""

import re
import sys
import tomllib

import yaml

from tests.support.installation import Installation
from tests.support.live_room import ROOT

COMPOSE = ROOT / "docker-compose.yml"


def test_it_fits_the_compose_schema(tmp_path):
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    Installation(tmp_path).run(*check, COMPOSE)
    (tmp_path / "wrong.yml").write_text(COMPOSE.read_text().replace("healthcheck:", "health_check:"))
    assert "health_check" in Installation(tmp_path).run(*check, tmp_path / "wrong.yml", status=1)


def test_no_secret_has_a_default_and_only_caddy_is_public():
    assert set(re.findall(r"\$\{\w*(?:PASSWORD|KEY)\b(..)", COMPOSE.read_text())) == {":?"}
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    assert services.pop("caddy")["profiles"] == ["caddy"]  # so that it takes no port from a host's own proxy
    assert {port.split(":")[0] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}


def test_whoever_writes_or_sends_a_backup_has_the_same_volume():
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    data = re.search(r"STEELWHEEL_DATA_DIR=(\S+)", (ROOT / "Dockerfile").read_text())[1]
    assert [services[name]["volumes"] for name in ("migrate", "slow-worker", "web")] == [[f"backups:{data}"]] * 3


def test_the_image_is_given_every_package_and_does_not_run_as_root():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {f"!{package}" for package in wheel["packages"]} <= set((ROOT / ".dockerignore").read_text().split())
    assert int(re.findall(r"^USER (\d+)$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[-1]) > 0


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "casino/settings").glob("*.py"))
    names = set(re.findall(r'\benv(?:\.\w+)?\(\s*"(\w+)"', source)) | set(re.findall(r"\$\{(\w+)", COMPOSE.read_text()))
    assert "STEELWHEEL_URL" in names
    assert {name for name in names if f"`{name}`" not in (ROOT / "docs/operating.md").read_text()} == set()
