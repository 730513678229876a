"""Which addresses a page may be read from."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address

from quoth.errors import Unreadable

Address = IPv4Address | IPv6Address

# Proxies in "fake IP" mode answer every look-up from this range and route by name.
FAKE_IPS = ipaddress.ip_network("198.18.0.0/15")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        inner = IPv4Address(address.packed[-4:]) if address in NAT64 else address.ipv4_mapped or address.sixtofour
        if inner:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def literal_address(host: str) -> Address | None:
    """The address that `host` spells, also as 2130706433 or 0x7f.1, which resolvers accept."""
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        try:
            return IPv4Address(socket.inet_aton(host))
        except (OSError, ValueError):
            return None


class HostGuard:
    """Refuses private, loopback and link-local hosts, except those that the user allowed."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._allowed = {entry.lower().split("://")[-1].split("/")[0] for entry in allowed}

    def allows(self, host: str, port: int) -> bool:
        spellings = {host, f"{host}:{port}", f"[{host}]", f"[{host}]:{port}"}
        return not self._allowed.isdisjoint(spellings)

    def check_name(self, host: str, port: int) -> None:
        """The checks that need no DNS look-up. Behind a proxy, they are the only ones."""
        name = host.rstrip(".")
        if address := literal_address(name):
            private = not is_public(address)
        else:
            private = "." not in name or name.endswith(PRIVATE_SUFFIXES)
        if private and not self.allows(host, port):
            raise _refusal(host)

    def check_addresses(self, host: str, port: int, addresses: Iterable[str]) -> None:
        safe = all(is_public(each) or each in FAKE_IPS for each in map(ipaddress.ip_address, addresses))
        if not safe and not self.allows(host, port):
            raise _refusal(host)

    async def resolve(self, host: str, port: int) -> list[str]:
        """The checked addresses of `host`. Connect to these: a second look-up could give others."""
        self.check_name(host, port)
        try:
            found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise Unreadable(f"the host name {host} could not be looked up") from None
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        self.check_addresses(host, port, addresses)
        return addresses


def _refusal(host: str) -> Unreadable:
    return Unreadable(f"refused: {host} is a private or loopback host (--allow-host {host} permits it)")
