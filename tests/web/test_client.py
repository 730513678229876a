import asyncio
import contextlib
import socket
import threading

import pytest

from quoth.errors import Unreadable
from quoth.settings import Settings
from quoth.web.cache import PageCache
from quoth.web.client import DOWNLOADS_PER_HOST, HttpClient
from tests.support.server import Response, Server


def opened(*allowed):
    return contextlib.aclosing(HttpClient(Settings.load(), allowed))


async def test_a_redirect_to_a_private_host_is_refused_before_any_connection(server):
    with socket.create_server(("127.0.0.1", 0)) as private:
        private.setblocking(False)
        url = server.add("/out", Response("", 302, {"Location": f"http://127.0.0.1:{private.getsockname()[1]}/"}))
        async with opened(f"127.0.0.1:{server.server_port}") as http:
            with pytest.raises(Unreadable, match="private or loopback"):
                await http.download(url)
        with pytest.raises(BlockingIOError):
            private.accept()


async def test_a_public_name_that_resolves_to_loopback_is_refused(server, monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *args, **options: look_up("127.0.0.1", *args, **options))
    url = server.add("/", "Inside").replace("127.0.0.1", "rebound.example")
    async with opened() as http:
        with pytest.raises(Unreadable, match="private or loopback"):
            await http.download(url)
    assert not server.requests
    async with opened("rebound.example") as http:
        assert (await http.download(url)).path.read_text() == "Inside"


@pytest.mark.parametrize(("target", "reason"), [("/loop", "redirects"), ("file:///etc/hostname", "not a valid http")])
async def test_bad_redirects(server, http, target, reason):
    with pytest.raises(Unreadable, match=reason):
        await http.download(server.add("/loop", Response("", 302, {"Location": target})))


async def test_a_cached_page_is_revalidated(server, http):
    version = ["one"]

    def page(request):
        return (
            Response(b"", 304)
            if request.headers["If-None-Match"] == version[0]
            else Response(version[0], headers={"ETag": version[0]})
        )

    url = server.add("/page", page)
    first, second = await http.download(url), await http.download(url)
    assert first.path == second.path
    version[0] = "two"
    assert (await http.download(url)).path.read_text() == "two"
    assert len(server.requests_to("/robots.txt")) == 1


async def test_a_fresh_page_needs_no_request_and_still_passes_the_guard(server, http):
    url = server.add("/page", Response("Text", headers={"Cache-Control": "max-age=60"}))
    await http.download(url)
    await http.download(url)
    assert len(server.requests_to("/page")) == 1
    async with opened() as strict:
        with pytest.raises(Unreadable, match="private"):
            await strict.download(url, named_by_user=True)


async def test_cookies_last_through_redirects_and_no_longer(server, http):
    url = server.add("/in", Response("", 302, {"Location": "/page", "Set-Cookie": "a=1"}))
    server.add("/page", "Text")
    await http.download(url, named_by_user=True)
    await http.download(server.url + "/page", named_by_user=True)
    assert [request.headers["Cookie"] for request in server.requests_to("/page")] == ["a=1", None]


async def test_pages_go_through_the_users_proxy_and_names_are_still_checked(monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        proxy.add("/page", "By proxy")
        async with opened() as http:
            assert (await http.download("http://public.example/page")).path.read_text() == "By proxy"
            with pytest.raises(Unreadable, match="private"):
                await http.download("http://db.internal/page")
        assert proxy.requests[-1].target == "http://public.example/page"


async def test_one_host_gets_only_so_many_downloads_at_once(server, http):
    release = threading.Event()
    server.add("*", lambda request: release.wait(10) and "Text")
    downloads = asyncio.gather(*(http.download(f"{server.url}/{n}", named_by_user=True) for n in range(20)))
    while len(server.requests) < DOWNLOADS_PER_HOST:
        await asyncio.sleep(0.02)
    await asyncio.sleep(0.1)
    assert len(server.requests) == DOWNLOADS_PER_HOST
    release.set()
    assert len(await downloads) == 20


def test_the_cache_is_pruned_to_its_cap(tmp_path):
    cache = PageCache(tmp_path / "pages")
    for number in range(10):
        (body := cache.new_body(f"u{number}")).write_bytes(b"x" * 1000)
        cache.put(f"u{number}", body, {})
    cache.prune(max_bytes=4000)
    assert 0 < sum(path.stat().st_size for path in (tmp_path / "pages").iterdir()) <= 4000
