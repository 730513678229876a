import http.client
import socket

import httpx2
import pytest
from starlette.requests import HTTPConnection

from quoth.errors import ConfigError
from quoth.server.guard import AccessControl
from quoth.settings import Settings
from tests.support.world import QUESTION, cli

TOKEN = "a-long-enough-token"


def status(host="127.0.0.1", settings=(), /, **headers):
    scope = {"type": "http", "path": "/api/runs"}
    scope["headers"] = [(name.lower().replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    refusal = AccessControl(host, Settings(**dict(settings))).refusal(HTTPConnection(scope))
    return refusal[0] if refusal else 200


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:9000", "[::1]:8000", "LOCALHOST"])
def test_its_own_host_and_origin_are_admitted(host):
    assert status(Host=host) == status(Host=host, Origin=f"http://{host}") == 200


@pytest.mark.parametrize(
    "host", ["", "example.test", "localhost.example.test", "127.0.0.1.example.test", "192.0.2.1", "["]
)
def test_another_host_is_refused(host):
    assert status(Host=host) == 403


@pytest.mark.parametrize(
    "origin", ["null", "http://example.test", "http://localhost:3000", "http://localhost:8000.test"]
)
def test_another_origin_is_refused(origin):
    assert status(Host="localhost:8000", Origin=origin) == 403


def test_another_sites_page_cannot_embed_a_route():
    assert status(Host="localhost", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="no-cors") == 403


def test_off_loopback_it_answers_to_addresses_and_its_public_name():
    settings = {"quoth_token": TOKEN, "quoth_public_url": "https://Research.example.test"}
    ask = lambda **headers: status("0.0.0.0", settings, Authorization=f"Bearer {TOKEN}", **headers)  # noqa: E731
    assert (
        ask(Host="192.0.2.1:8000") == ask(Host="research.example.test", Origin="https://research.example.test") == 200
    )
    assert ask(Host="other.example.test") == ask(Host="192.0.2.1", Origin="http://192.0.2.2") == 403


@pytest.mark.parametrize(
    ("host", "public"), [("0.0.0.0", None), ("::", None), ("", None), ("127.0.0.1", "https://a.test")]
)
def test_it_does_not_exist_without_a_token_where_others_reach_it(host, public):
    with pytest.raises(ConfigError, match="QUOTH_TOKEN"):
        AccessControl(host, Settings(quoth_public_url=public))


def test_the_command_says_why_it_does_not_start():
    refused = cli("serve", "--host", "0.0.0.0")
    assert (refused.returncode, "QUOTH_TOKEN" in refused.stderr) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--port", taken.getsockname()[1])
    assert (refused.returncode, "another --port" in refused.stderr) == (2, True)


def test_the_token_or_its_cookie_is_needed_and_bodies_are_limited(serve):
    served = serve(QUOTH_TOKEN=TOKEN)
    with httpx2.Client(base_url=served.url) as stranger:
        for path in ("/api/runs", "/api/config", "/v1/models", f"/api/runs?token={TOKEN}"):
            assert stranger.get(path).status_code == 401
        assert stranger.get("/api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert stranger.get("/healthz").status_code == 200
        assert "default-src 'none'" in stranger.get("/").headers["content-security-policy"]
        assert stranger.get("/", headers={"Host": "example.test"}).status_code == 403
        assert stranger.post("/api/login", json={"token": "wrong"}).status_code == 401
        cookie = stranger.post("/api/login", json={"token": TOKEN}).headers["set-cookie"]
        assert TOKEN not in cookie and "HttpOnly" in cookie
        assert stranger.get("/api/runs").json() == []
        as_form = stranger.post("/api/runs", content='{"question": "Why?"}', headers={"Content-Type": "text/plain"})
        assert as_form.status_code == 422

    for path, length in (("/api/runs", 2_000_001), ("/api/uploads", 10**9)):
        with socket.create_connection(("127.0.0.1", httpx2.URL(served.url).port)) as connection:  # No body is sent.
            head = (
                f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {length}"
            )
            connection.sendall(f"{head}\r\nContent-Type: multipart/form-data; boundary=x\r\n\r\n".encode())
            with http.client.HTTPResponse(connection) as reply:
                reply.begin()
                assert (reply.status, b"MB" in reply.read()) == (413, True)
    endless = served.http.post(
        "/api/runs", content=iter([b" " * 100_000] * 21), headers={"Content-Type": "application/json"}
    )
    assert endless.status_code == 413
    assert served.upload("large.txt", b"Words. " * 1_000_000)
    assert served.http.post("/api/uploads", files={"file": ("tool.exe", b"MZ")}).status_code == 400
    assert served.http.post("/api/runs", json={"question": QUESTION, "uploads": ["none"]}).status_code == 404
    assert TOKEN not in served.log_text


def test_signing_out_ends_the_session_and_each_server_has_its_own(serve):
    one, other = serve(QUOTH_TOKEN=TOKEN), serve(QUOTH_TOKEN=TOKEN)

    def statuses(client):
        return [client.get(f"{server.url}/api/runs").status_code for server in (one, other)]

    with httpx2.Client() as browser, httpx2.Client() as second_browser:
        second_browser.post(f"{one.url}/api/login", json={"token": TOKEN})
        browser.post(f"{one.url}/api/login", json={"token": TOKEN})
        [first] = browser.cookies.values()
        assert statuses(browser) == [200, 401]
        browser.post(f"{other.url}/api/login", json={"token": TOKEN})
        assert statuses(browser) == [200, 200]
        copied = dict(browser.cookies)
        with httpx2.Client(cookies=dict.fromkeys(copied, first)) as swapped:
            assert statuses(swapped) == [200, 401]
        browser.post(f"{one.url}/api/logout")
        with httpx2.Client(cookies=copied) as thief:
            assert statuses(thief) == [401, 200]
        assert statuses(second_browser) == [200, 401]
