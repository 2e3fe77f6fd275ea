"""The stack that docker-compose.yml describes, with two web processes behind Caddy, and then behind nginx."""

import json
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from casino.ops.backup import archive
from tests.full_stack.compose import composed
from tests.full_stack.proxies import CADDY, NGINX
from tests.support.factories import PASSWORD
from tests.support.installation import get
from tests.support.live_room import wait_for
from tests.support.table_client import connect_to, open_socket, play_hand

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
SEND_BACKUP_TASK = """
from casino.ops.auto_backup.tasks import back_up_if_due
result = back_up_if_due.apply_async(queue="slow").id
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    if not (CADDY and NGINX):
        pytest.skip("It needs Caddy and nginx.")
    with composed(tmp_path_factory.mktemp("stack")) as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(stack.front.trusted))
        wait_for(lambda: readiness(stack)["ready"], seconds=120)
        yield stack


@pytest.fixture(autouse=True)
def close_sockets(stack):
    yield
    while stack.clients:
        stack.clients.pop().socket.close()


@pytest.fixture(params=["caddy", "nginx"])
def proxy(stack, request):
    stack.use_proxy(request.param)
    return request.param


@pytest.fixture
def browser(stack, proxy):
    with stack.front.browser() as browser:
        yield browser


def sign_in(stack, browser, name, **headers):
    browser.get("/accounts/login/")
    assert post(stack, browser, "/accounts/login/", {"login": name, "password": PASSWORD}, **headers).status_code == 302


def post(stack, browser, path, form=None, **headers):
    form = (form or {}) | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return browser.post(path, data=form, headers={"Origin": stack.url} | headers)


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
    for name in stack.services.keys() - {"migrate", "caddy"}:
        stack.run(*stack.health_check(name))
    assert "no issues" in stack.manage("check", "--deploy", "--fail-level", "WARNING")


def test_slow_work_has_a_worker_to_itself(stack):
    queues = json.loads(stack.run("celery", "-A", "casino", "inspect", "active_queues", "--json", "--timeout=3"))
    taken = {worker.split("@")[0]: [queue["name"] for queue in its] for worker, its in queues.items()}
    assert taken == {"celery": ["celery"], "slow": ["slow"]}


def test_a_hand_is_played_over_tls_on_one_web_process_and_counted(stack, proxy):
    def both(name, scrapes):
        return sum(each.get(name, 0) for each in scrapes)

    wait_for(lambda: both("live_tables", [scrape(stack, url) for url in stack.webs]) == 0, seconds=60)
    before = [scrape(stack, url) for url in stack.webs]
    clients = stack.connect(stack.url, stack.seat_three())
    moves = len(play_hand(clients)["hand"]["log"])
    assert clients[0].send("call", hand=99, turn=0)["code"] == "stale"
    first, second = after = [scrape(stack, url) for url in stack.webs]
    assert sorted([first["sockets"], second["sockets"]]) == [0, 3]
    assert sorted([first["live_tables"], second["live_tables"]]) == [0, 1]
    assert both("action_seconds_count", after) - both("action_seconds_count", before) == moves
    assert both("refusals_total:stale", after) - both("refusals_total:stale", before) == 1
    grown = [
        first[name] - before[0][name] for name in ("room_tables:open", "room_tables:frozen", "room_seated_players")
    ]
    assert grown == [1, 0, 3]
    assert "Every chip" in stack.manage("audit")


def test_a_browser_that_keeps_retrying_is_given_each_process(stack, proxy):
    table_id, (cookie, *_) = stack.seat_three()
    with ExitStack() as sockets:
        for retry in range(30):
            sockets.enter_context(connect_to(stack.url, f"/ws/v1/tables/{table_id}/?retry={retry}", cookie)).recv(20)
        assert all(scrape(stack, url)["sockets"] > 0 for url in stack.webs)


def test_signing_in_through_the_proxy(stack, browser):
    name = stack.evaluate("make_staff(); result = make_player().username")
    assert browser.get("/accounts/login/").headers["Strict-Transport-Security"] == "max-age=31536000"
    sign_in(stack, browser, name, **{"X-Forwarded-For": "203.0.113.9"})
    assert {cookie.name for cookie in browser.cookies.jar if cookie.secure} >= {"sessionid", "csrftoken"}
    with redis.Redis.from_url(stack.env["REDIS_URL"]) as cache:
        assert {key.rpartition(b":")[2] for key in cache.keys("*:rl:*:ip:*")} == {b"127.0.0.2"}


def test_what_the_proxy_turns_away(stack, browser):
    # Caddy names no port, since it takes the one that it was given for https to be the usual one.
    location = get(f"{stack.front.plain_url}/wallet/").headers["Location"]
    assert location in (f"{stack.url}/wallet/", "https://localhost/wallet/")
    token = {"Authorization": f"Bearer {stack.dotenv['STEELWHEEL_METRICS_TOKEN']}"}
    for path in ("/metrics", "/metrics?x=1", "/%6detrics", "/metrics/"):
        assert browser.get(path, headers=token).status_code == 404
    for url, origin in [(stack.url, stack.url.replace("https", "http")), (stack.webs[0], stack.webs[0])]:
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(url, 1, origin=origin)


def test_nginx_lets_a_certificate_be_renewed(stack):
    stack.use_proxy("nginx")
    (challenges := stack.folder / "www/.well-known/acme-challenge").mkdir(parents=True)
    (challenges / "token").write_text("proof")
    assert get(f"{stack.front.plain_url}/.well-known/acme-challenge/token").text == "proof"


def test_the_proxy_serves_as_soon_as_one_web_process_is_back(stack, proxy, browser):
    for process in stack.web_processes.values():
        stack.stop(process)
    with ThreadPoolExecutor() as pool:
        meanwhile = pool.submit(browser.get, "/healthz")
        stack.start_web(1)
        stack.wait_until_serving(stack.webs[1])
        assert [browser.get("/healthz").status_code for _ in range(8)] == [200] * 8
        for table_id in range(8):  # whichever process they belong to
            with open_socket(stack.url, table_id) as socket:
                assert socket.response.status_code == 101
        assert meanwhile.result().status_code == (200 if proxy == "caddy" else 502)
    stack.start_web(0)
    stack.wait_until_serving(stack.webs[0])
    browser.get("/accounts/login/")
    assert [post(stack, browser, "/accounts/logout/").status_code for _ in range(4)] == [302] * 4


@pytest.mark.parametrize("proxy", ["caddy"], indirect=True)
def test_a_manager_downloads_what_the_slow_worker_wrote_at_night(stack, browser, tmp_path):
    cookie = stack.evaluate("from tests.support.live_room import cookie_for; result = cookie_for(make_staff())")
    browser.cookies.set(*cookie)
    wait_for(lambda: stack.query("UPDATE auto_backup_backupstatus SET since = '2020-01-01' RETURNING id"))
    stack.evaluate(SEND_BACKUP_TASK)  # as beat does when a day closes
    wait_for(lambda: "read back whole" in browser.get("/settings/backups/").text, seconds=120)
    address = re.search('/settings/backups/files/[^"]+', browser.get("/settings/backups/").text)[0]
    assert post(stack, browser, "/accounts/confirm/", {"password": PASSWORD}).status_code == 302
    (file := tmp_path / "downloaded.gz").write_bytes(post(stack, browser, address).content)
    assert not archive.verify(file)[0].source.stopped
    assert "players.player" in {batch.model for batch in archive.read(file)}


def test_readiness_names_the_server_that_hangs(stack):
    with stalled(stack.redis):
        wait_for(lambda: readiness(stack).items() >= {"redis": "no answer", "database": "ok"}.items())
    with stalled(stack.database.process):
        wait_for(lambda: readiness(stack).items() >= {"database": "no answer", "redis": "ok"}.items())
        assert scrape(stack, stack.webs[0])["database_up"] == 0
    wait_for(lambda: readiness(stack)["ready"], seconds=60)
    assert scrape(stack, stack.webs[0])["room_lost_seconds"] > 0


@pytest.mark.parametrize("proxy", ["caddy"], indirect=True)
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
