"""Where a delivery may go. Otherwise whoever gives an address could make the room call what only the room can reach."""

import re
import socket
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from casino.core.errors import Refused

LOOKUP_SECONDS = 3
PORTS = {"https": 443, "http": 80}
CARRY_IPV4 = [ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]  # mapped, and NAT64
UNICAST_IPV6 = ip_network("2000::/3")
NOT_PUBLIC = [ip_network("192.0.0.0/24"), ip_network("2002::/16")]  # though some versions of Python say so

Resolver = Callable[[str], list[str]]


class Target(NamedTuple):
    host: str
    port: int
    tls: bool
    authority: str
    path: str
    addresses: list[str]  # all checked: connect to these, and never look the host up again


def look_up(host: str) -> list[str]:
    """A lookup has no timeout, so each has a thread of its own, in which a slow one holds up no other."""
    thread = ThreadPoolExecutor(1, "lookup")
    found = thread.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    thread.shutdown(wait=False)
    return [str(each[4][0]) for each in found.result(LOOKUP_SECONDS)]


def check(url: str, allowed: Collection[str], resolve: Resolver) -> Target:
    """Refuses unless each of the host's addresses is public and reached by https, or in an `allowed` network."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", PORTS[parts.scheme] if parts.port is None else parts.port
    except (ValueError, KeyError):
        host = ""
    if not (host and port and parts.scheme in PORTS and re.fullmatch(r"[!-~]+", url)):
        raise Refused("Give a whole address in ASCII with no spaces, such as https://books.example.org/hook.")
    if "@" in parts.netloc:
        raise Refused("Leave the username and password out of the address. Each delivery is signed instead.")
    try:
        addresses = resolve(host)
    except (OSError, UnicodeError):
        raise Refused("The address's host cannot be found.") from None
    for address in map(_unwrapped, addresses):
        if any(address in ip_network(network) for network in allowed):
            continue
        if not _is_public(address):
            raise Refused(
                "That is a private or loopback address. The operator can allow it with STEELWHEEL_WEBHOOK_NETWORKS."
            )
        if parts.scheme != "https":
            raise Refused("A public address must start with https://.")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(host, port, parts.scheme == "https", parts.netloc, path, addresses)


def _unwrapped(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return IPv4Address(address.packed[-4:]) if any(address in network for network in CARRY_IPV4) else address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    unicast = not address.is_multicast if address.version == 4 else address in UNICAST_IPV6
    return unicast and address.is_global and not any(address in network for network in NOT_PUBLIC)
