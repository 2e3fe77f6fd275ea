"""The real Caddy and nginx, configured by the files in deploy/. They stay on loopback, with local certificates."""

import os
import re
import shutil
import socket
import socketserver
import ssl
import struct
import threading
from contextlib import contextmanager, suppress

import httpx

from harness.temp_servers import free_port
from tests.support.live_room import ROOT, wait_for

CADDY = shutil.which("caddy")
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def replaced(text, replacements):
    """All at once, so that no new port is taken for an old one."""
    return re.sub("|".join(map(re.escape, replacements)), lambda found: str(replacements[found[0]]), text)


class Front:
    """Where browsers find the proxy, and the certificates that they trust."""

    def __init__(self, folder):
        self.folder, self.trusted = folder, folder / "trusted.pem"
        self.tls_port, self.plain_port = free_port(), free_port()
        self.url, self.plain_url = f"https://localhost:{self.tls_port}", f"http://localhost:{self.plain_port}"

    def browser(self):
        """At an address that is not the proxy's."""
        context = ssl.create_default_context(cafile=self.trusted)
        transport = httpx.HTTPTransport(verify=context, local_address="127.0.0.2")
        return httpx.Client(base_url=self.url, transport=transport, timeout=60)

    def wait_for_proxy(self, room, process, authority):
        def shakes_hands():
            assert process.poll() is None, room.log.read_text()
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.tls_port), timeout=5) as plain:
                ssl.create_default_context(cafile=authority).wrap_socket(plain, server_hostname="localhost").close()
                return True

        wait_for(shakes_hands, seconds=60)
        shutil.copy(authority, self.trusted)
        return process


def start_caddy(room, front, command, replacements):
    """`command` names /etc/caddy/Caddyfile."""
    options = ["admin off", "local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
    options += [f"http_port {front.plain_port}", f"https_port {front.tls_port}"]
    shipped = (ROOT / "deploy/Caddyfile").read_text()
    assert "admin off" in shipped
    (file := front.folder / "Caddyfile").write_text(replaced(shipped, replacements | {"admin off": "\n".join(options)}))
    room.env |= {"XDG_DATA_HOME": str(front.folder), "XDG_CONFIG_HOME": str(front.folder)}
    process = room.start(command.replace("/etc/caddy/Caddyfile", str(file)))
    return front.wait_for_proxy(room, process, front.folder / "caddy/pki/authorities/local/root.crt")


def start_nginx(room, front, webs):
    """Nothing listens on the file's ports after those of `webs`."""
    folder = front.folder
    room.run(
        *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"),
        *("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"),
        *("-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"),
    )
    webs = [*webs, *(f"127.0.0.1:{free_port()}" for _ in range(4 - len(webs)))]
    site = replaced(
        (ROOT / "deploy/nginx.conf").read_text(),
        {f"127.0.0.1:{8000 + n}": web for n, web in enumerate(webs)}
        | {"listen 80": f"listen 127.0.0.1:{front.plain_port}", "listen 443": f"listen 127.0.0.1:{front.tls_port}"}
        | {"/etc/letsencrypt/live/cards.example.org": folder, "/var/log/nginx/error.log": "stderr"}
        | {"https://cards.example.org": front.url, "cards.example.org": "localhost", "/var/www/html": folder / "www"},
    )
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}} http {{ {scratch}\n{site} }}"
    )
    process = room.start(f"{NGINX} -e stderr -p {folder} -c nginx.conf")
    return front.wait_for_proxy(room, process, folder / "fullchain.pem")


@contextmanager
def name_server(name, addresses):
    """Stands in for Docker's, which answers a service's name with an address for each container. Yields host:port."""
    wanted = bytes([len(name)]) + name.encode() + b"\0" + struct.pack("!HH", 1, 1)  # type A, class IN

    class Answer(socketserver.BaseRequestHandler):
        def handle(self):
            query, server = self.request
            question = query[12 : query.index(b"\0", 12) + 5]
            found = addresses if question == wanted else []
            header = query[:2] + struct.pack("!5H", 0x8580, 1, len(found), 0, 0)
            records = [struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4) + socket.inet_aton(each) for each in found]
            server.sendto(b"".join([header, question, *records]), self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
