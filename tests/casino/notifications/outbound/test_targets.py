"""The address check, with a stand-in for DNS. Nothing here opens a socket."""

import socket
import threading

import pytest

from casino.core.errors import Refused
from casino.notifications.outbound import targets
from casino.notifications.outbound.targets import check

URL = "https://books.example/hook"
PUBLIC = ["93.184.215.14", "2606:2800:21f:cb07::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"]
PRIVATE = [
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("192.0.0.192", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255", "::1", "::", "fe80::1"),
    *("fe80::1%eth0", "fc00::1", "fec0::1", "ff0e::1", "::ffff:127.0.0.1", "::ffff:a00:1", "::127.0.0.1"),
    *("64:ff9b::7f00:1", "64:ff9b:1::1", "2002:7f00:1::", "2001::1", "2001:db8::1"),
]


def at(*addresses):
    return lambda host: list(addresses)


@pytest.mark.parametrize("address", PUBLIC)
def test_a_public_address_is_reached_by_https_only(address):
    target = check("https://Books.example:8443/hook?token=1#top", [], at(address))
    assert target == ("books.example", 8443, True, "Books.example:8443", "/hook?token=1", [address])
    with pytest.raises(Refused, match="https"):
        check("http://books.example/", [], at(address))


@pytest.mark.parametrize("address", PRIVATE)
def test_one_private_address_among_public_ones_is_refused(address):
    with pytest.raises(Refused, match="private or loopback"):
        check(URL, [], at(PUBLIC[0], address))


def test_the_operator_allows_some_networks_and_no_others():
    assert check("http://books:8080", ["10.4.0.0/16"], at("10.4.1.1", "::ffff:10.4.1.2")).path == "/"
    with pytest.raises(Refused, match="private or loopback"):
        check(URL, ["10.4.0.0/16"], at("10.5.1.1"))


@pytest.mark.parametrize(
    "url",
    [
        *("", "books.example", "ftp://books.example:21/", "file:///etc", "https://", "https://[", "https://é.example"),
        *("https://a:0/", "https://a:99999/", "https://a/b c", "https://a/\r\nHost: b", "https://ann:secret@a/"),
    ],
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(Refused, match=r"whole address|username"):
        check(url, [], at(PUBLIC[0]))


@pytest.mark.parametrize("error", [socket.gaierror, TimeoutError, UnicodeError])
def test_a_host_that_cannot_be_found(error):
    def resolve(host):
        raise error

    with pytest.raises(Refused, match="cannot be found"):
        check(URL, [], resolve)


def test_hosts_that_are_slow_to_look_up_hold_up_no_other(monkeypatch):
    over = threading.Event()
    found = [(0, 0, 0, "", ("127.0.0.1", 0))]
    monkeypatch.setattr("socket.getaddrinfo", lambda host, *_, **__: (host == "quick" or over.wait()) and found)
    try:
        with monkeypatch.context() as hurried:
            hurried.setattr(targets, "LOOKUP_SECONDS", 0)
            for _ in range(20):
                with pytest.raises(TimeoutError):
                    targets.look_up("slow")
        assert targets.look_up("quick") == ["127.0.0.1"]
    finally:
        over.set()
