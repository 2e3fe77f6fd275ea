"""The stack that docker-compose.yml describes, with two web processes behind nginx."""

import json
import re
import signal
import ssl
from contextlib import contextmanager

import httpx
import psutil
import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from tests.full_stack.compose import NGINX, composed
from tests.support.factories import PASSWORD
from tests.support.installation import get
from tests.support.live_room import wait_for
from tests.support.table_client import open_socket, play_hand

pytestmark = pytest.mark.slow

FIVE_CARDS = re.compile(r"(?:[2-9TJQKA][cdhs]\W{0,4}){4}")  # or four and the joker
# A task's id, the code for the first manager and an object's address can spell "3c4d5c6d" by chance.
RANDOM_HEX = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:\?code=|\b0x)[0-9a-f]+")
LINKS = """
from casino.membership import services
staff = make_staff()
invitation = "/join/" + services.invite(note="", key="k", actor=staff).token + "/"
result = [invitation, services.password_reset_path(player=make_player(), actor=staff)]
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    if not NGINX:
        pytest.skip("It needs nginx.")
    with composed(tmp_path_factory.mktemp("stack")) as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(stack.folder / "fullchain.pem"))
        wait_for(lambda: readiness(stack)["ready"], seconds=120)
        yield stack


@pytest.fixture
def browser(stack):
    """At an address that is not the proxy's."""
    transport = httpx.HTTPTransport(verify=ssl.create_default_context(), local_address="127.0.0.2")
    with httpx.Client(base_url=stack.url, transport=transport, timeout=30) as browser:
        yield browser


def readiness(stack):
    response = get(f"{stack.webs[0]}/readyz")
    assert response.status_code == (200 if response.json()["ready"] else 503)
    return response.json()


def scrape(stack, url):
    text = get(f"{url}/metrics", Authorization=f"Bearer {stack.dotenv['STEELWHEEL_METRICS_TOKEN']}").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return {":".join([each.name.removeprefix("steelwheel_"), *each.labels.values()]): each.value for each in samples}


@contextmanager
def stalled(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
    for member in family:
        member.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for member in family:
            member.send_signal(signal.SIGCONT)


def test_every_service_passes_its_health_check(stack):
    for name in stack.services.keys() - {"migrate"}:
        stack.run(*stack.health_check(name))
    assert "no issues" in stack.manage("check", "--deploy", "--fail-level", "WARNING")


def test_slow_work_has_a_worker_to_itself(stack):
    queues = json.loads(stack.run("celery", "-A", "casino", "inspect", "active_queues", "--json", "--timeout=3"))
    taken = {worker.split("@")[0]: [queue["name"] for queue in its] for worker, its in queues.items()}
    assert taken == {"celery": ["celery"], "slow": ["slow"]}


def test_a_hand_is_played_over_tls_across_both_web_processes_and_counted(stack):
    clients = stack.connect(stack.url, stack.seat_three())
    moves = len(play_hand(clients)["hand"]["log"])
    assert clients[0].send("call", hand=99, turn=0)["code"] == "stale"
    first, second = (scrape(stack, url) for url in stack.webs)
    assert sorted([first["sockets"], second["sockets"]]) == [1, 2]
    assert first["live_tables"] == second["live_tables"] == first["room_tables:open"] == 1
    assert first["action_seconds_count"] + second["action_seconds_count"] == moves
    assert first.get("refusals_total:stale", 0) + second.get("refusals_total:stale", 0) == 1
    assert (first["room_tables:frozen"], first["room_seated_players"]) == (0, 3)
    assert "Every chip" in stack.manage("audit")


def test_signing_in_through_the_proxy(stack, browser):
    name = stack.evaluate("make_staff(); result = make_player().username")
    page = browser.get("/accounts/login/")
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    form = {"login": name, "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    headers = {"Origin": stack.url, "X-Forwarded-For": "203.0.113.9"}
    assert browser.post("/accounts/login/", data=form, headers=headers).status_code == 302
    assert {cookie.name for cookie in browser.cookies.jar if cookie.secure} >= {"sessionid", "csrftoken"}
    with redis.Redis.from_url(stack.env["REDIS_URL"]) as cache:
        assert {key.rpartition(b":")[2] for key in cache.keys("*:rl:*:ip:*")} == {b"127.0.0.2"}


def test_what_the_proxy_turns_away(stack, browser):
    assert get(f"http://127.0.0.1:{stack.plain_port}/wallet/").headers["Location"] == f"{stack.url}/wallet/"
    assert browser.get("/metrics").status_code == 404
    for url, origin in [(stack.url, stack.url.replace("https", "http")), (stack.webs[0], stack.webs[0])]:
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(url, 1, origin=origin)


def test_readiness_names_the_server_that_hangs(stack):
    with stalled(stack.redis):
        wait_for(lambda: readiness(stack).items() >= {"redis": "no answer", "database": "ok"}.items())
    with stalled(stack.database.process):
        wait_for(lambda: readiness(stack).items() >= {"database": "no answer", "redis": "ok"}.items())
        assert scrape(stack, stack.webs[0])["database_up"] == 0
    wait_for(lambda: readiness(stack)["ready"], seconds=60)
    assert scrape(stack, stack.webs[0])["room_lost_seconds"] > 0


def test_no_fault_puts_a_card_or_a_secret_in_a_log(stack, browser):
    def logged(words):
        return wait_for(lambda: words in stack.log.read_text(), seconds=60)

    seated, links = stack.seat_three(), stack.evaluate(LINKS)
    clients = stack.connect(stack.url, seated)
    play_hand(clients)
    assert FIVE_CARDS.search(stack.query("SELECT record FROM gameplay_playedhand")[0][0])

    # PostgreSQL refuses a finished hand, and would quote its row and statement.
    stack.query("ALTER TABLE gameplay_playedhand ADD CONSTRAINT never CHECK (false) NOT VALID")
    with pytest.raises(AssertionError):
        play_hand(clients)
    logged("is frozen: IntegrityError")
    [(database_log,)] = stack.query("SELECT pg_read_file(pg_current_logfile())")
    assert 'constraint "never"' in database_log
    assert scrape(stack, stack.webs[1])["room_tables:frozen"] == 1

    # The clock's task fails with an error that is all cards.
    stack.query(
        "CREATE FUNCTION spill() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE '%', (SELECT replace(MIN(record), E'\\n', ' ') FROM gameplay_playedhand); END $$; "
        "CREATE TRIGGER spill BEFORE UPDATE ON clock_downtime EXECUTE FUNCTION spill()"
    )
    logged("raised unexpected")
    stack.query("DROP FUNCTION spill CASCADE")

    # Pages fail at addresses that are secrets.
    stack.query("ALTER TABLE players_player RENAME TO away; ALTER TABLE players_invitation RENAME TO gone")
    assert [browser.get(link).status_code for link in [*links, "/setup/?code=0pen5esame"]] == [500] * 3
    stack.query("ALTER TABLE away RENAME TO players_player; ALTER TABLE gone RENAME TO players_invitation")
    logged("Status 500 at /join/<slug:token>/")

    # Every process loses Redis.
    stack.redis.kill()
    wait_for(lambda: readiness(stack)["redis"] == "failed")
    logged("Cannot connect to redis")
    stack.start_redis()

    log = stack.log.read_text() + database_log
    secrets = [value for name, value in stack.dotenv.items() if re.search("KEY|PASSWORD|TOKEN", name)]
    secrets += [*(link.split("/")[-2] for link in links), *(key for _, key in seated[1]), PASSWORD, "0pen5esame"]
    assert [secret for secret in [*secrets, "Failing row", "INSERT INTO"] if secret in log] == []
    assert not FIVE_CARDS.search(RANDOM_HEX.sub("hex", log))
