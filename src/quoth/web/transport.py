"""Connections: through the user's proxy where one is set, else straight to an address that the guard checked."""

import functools
import re
import ssl
import urllib.request
from typing import Any

import httpcore2
import httpx2

from quoth.web.guard import HostGuard, literal_address

SECONDS_PER_ADDRESS = 4
# A pool looks at all its connections at each request, so hosts are spread over several.
POOLS = 16


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def port_of(url: httpx2.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def host_of(url: httpx2.URL) -> str:
    return url.raw_host.decode("ascii")


def proxy_for(url: httpx2.URL) -> str | None:
    address = literal_address(url.host)
    if url.host == "localhost" or (address and address.is_loopback):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode("ascii")):
        return None
    proxy = re.sub("^socks://", "socks5://", proxy) if "://" in proxy else f"http://{proxy}"
    if not proxy.startswith(("http://", "https://", "socks5://", "socks5h://")):
        raise httpx2.ConnectError("the proxy that is set must be an http, https or socks5 one")
    return proxy


class _GuardedSockets(httpcore2.AnyIOBackend):
    def __init__(self, guard: HostGuard) -> None:
        self._guard = guard

    async def connect_tcp(self, host: str, port: int, *args: Any, **options: Any) -> httpcore2.AsyncNetworkStream:
        *others, last = await self._guard.resolve(host, port)
        for address in others:
            try:
                return await super().connect_tcp(address, port, timeout=SECONDS_PER_ADDRESS)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return await super().connect_tcp(last, port, *args, **options)


class _Pool(httpx2.AsyncHTTPTransport):
    def __init__(self, scheme: str, proxy: str | None, guard: HostGuard | None) -> None:
        # Loading the trusted certificates takes a tenth of a second, which plain HTTP need not pay.
        tls = _tls() if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        super().__init__(verify=tls, proxy=proxy, limits=httpx2.Limits(max_keepalive_connections=20))
        if guard and not proxy:
            self._pool = httpcore2.AsyncConnectionPool(
                tls, max_connections=None, max_keepalive_connections=20, network_backend=_GuardedSockets(guard)
            )


class Transport(httpx2.AsyncBaseTransport):
    """Pages are fetched with a guard, and endpoints that the user configured without one."""

    def __init__(self, guard: HostGuard | None = None) -> None:
        self._guard = guard
        self._pools: dict[tuple[str, str | None, int], _Pool] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._guard:
            self._guard.check_name(host_of(request.url), port_of(request.url))
        scheme, proxy = request.url.scheme, proxy_for(request.url)
        if (route := (scheme, proxy, hash(request.url.netloc) % POOLS)) not in self._pools:
            self._pools[route] = _Pool(scheme, proxy, self._guard)
        return await self._pools[route].handle_async_request(request)

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()
