"""A network between a browser and the room, which a test can cut."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Network(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, room_url):
        super().__init__(("127.0.0.1", 0), Relay)
        self.room_port = urlsplit(room_url).port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.down = False
        self.lost = []  # the first line of each request made while it was down
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()


class Relay(BaseRequestHandler):
    def handle(self):
        network, browser = self.server, self.request
        with suppress(OSError), socket.create_connection(("127.0.0.1", network.room_port)) as room:
            if network.down:
                network.lost.append(browser.recv(4096).decode().partition("\r\n")[0])
            while not network.down:
                for sender in select.select([browser, room], [], [], 0.05)[0]:
                    if not (data := sender.recv(65536)):
                        return
                    (room if sender is browser else browser).sendall(data)
