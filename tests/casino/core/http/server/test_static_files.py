import re
from urllib.parse import urljoin

import httpx
import pytest
from asgiref.sync import async_to_sync
from django.templatetags.static import static

from casino.core.http.server import static_files
from casino.core.http.server.static_files import StaticFiles, sources, version

SCRIPT = "gameplay/js/main.js"
FOR_GOOD = "public, max-age=31536000, immutable"
REFERENCE = re.compile(r"""(?:\bfrom |\bimport[ (]|\burl\()["']([^"'#][^"']*\.\w+)["']""")


async def pages(scope, receive, send):
    await send({"type": "http.response.start", "status": 404})
    await send({"type": "http.response.body"})


@async_to_sync
async def ask(path, method="GET", server=None, **headers):
    transport = httpx.ASGITransport(server or StaticFiles(pages))
    async with httpx.AsyncClient(transport=transport, base_url="http://room") as client:
        return await client.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})


@pytest.fixture
def start(settings, tmp_path):
    """Starts a process whose only static files are in `tmp_path`."""
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    settings.STATICFILES_DIRS = [tmp_path]

    def forget():
        for each in (static_files.finders.get_finder, sources, version):
            each.cache_clear()

    def start():
        forget()
        return StaticFiles(pages)

    yield start
    forget()


def test_a_file_is_hashed_compressed_and_kept_for_good():
    assert re.fullmatch(r"/static/[0-9a-f]{12}/gameplay/js/main\.js", static(SCRIPT))
    answer = ask(static(SCRIPT))
    assert answer.content == sources()[SCRIPT].path.read_bytes()
    assert (answer.headers["cache-control"], answer.headers["content-encoding"]) == (FOR_GOOD, "gzip")
    assert answer.headers["content-type"] == "text/javascript; charset=utf-8"


def test_every_import_and_image_has_the_hash_too():
    own = {name: source.path for name, source in sources().items() if "site-packages" not in source.path.parts}
    references = {
        urljoin(static(name), reference)
        for name, path in own.items()
        if path.suffix in (".js", ".css")
        for reference in REFERENCE.findall(path.read_text())
    }
    assert {static("casino/chevron.svg"), static("practice/coach.js"), static("gameplay/js/dom.js")} <= references
    assert references <= set(map(static, sources()))


@pytest.mark.parametrize("accepted", ["identity", "br", "gzip;q=0, br"])
def test_a_client_without_gzip_gets_the_plain_file(accepted):
    answer = ask(static(SCRIPT), accept_encoding=accepted)
    assert "content-encoding" not in answer.headers
    assert int(answer.headers["content-length"]) == len(answer.content) == sources()[SCRIPT].path.stat().st_size


def test_an_address_without_a_hash_is_revalidated():
    answer = ask(f"/static/{SCRIPT}")
    assert answer.headers["cache-control"] == "no-cache"
    assert ask(f"/static/{SCRIPT}", if_none_match=answer.headers["etag"]).status_code == 304


def test_head_has_the_length_and_other_requests_go_on_to_the_pages():
    assert ask(static(SCRIPT), "HEAD").headers["content-length"] == ask(static(SCRIPT)).headers["content-length"]
    assert ask(static(SCRIPT), "POST").status_code == 404
    for path in ["/", "/static/", static("gameplay/"), static("none.js"), "/static/%2e%2e/asgi.py", f"/{SCRIPT}"]:
        assert ask(path).status_code == 404


def test_a_page_from_before_an_upgrade_gets_the_new_file_and_cannot_keep_it(start, tmp_path):
    (tmp_path / "a.js").write_text("old")
    start()
    old = static("a.js")
    start()
    assert static("a.js") == old

    (tmp_path / "a.js").write_text("new")
    server = start()
    answers = [ask(path, server=server) for path in (old, static("a.js"))]
    assert [(each.text, each.headers["cache-control"]) for each in answers] == [("new", "no-cache"), ("new", FOR_GOOD)]


def test_a_file_replaced_under_a_running_server_is_not_kept_under_the_old_hash(start, tmp_path):
    (tmp_path / "a.js").write_text("old")
    server = start()
    (tmp_path / "a.js").write_text("new")
    assert ask(static("a.js"), server=server).headers["cache-control"] == "no-cache"
