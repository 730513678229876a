import asyncio
import gzip
import json
import os
import select
import signal
import socket
import sys
from pathlib import Path

import pytest
import pytest_asyncio

from quoth import Researcher
from quoth.errors import Unreadable
from quoth.readers.html import read_markup
from quoth.settings import Settings
from quoth.web.browser import MAX_OPEN_PAGES, PROGRAMS, Browser, find_chromium
from quoth.web.client import HttpClient
from tests.support.server import Response, Server

pytest.importorskip("playwright", reason="the browser extra is not installed")
CHROMIUM = find_chromium()
pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH"),
    pytest.mark.asyncio(loop_scope="module"),
]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it uses a shell script")

PROSE = "The lighthouse keeper wrote down the weather every hour, and the ships that passed. " * 4
SCRIPT = {"Content-Type": "text/javascript"}
PACKED = {"Content-Encoding": "gzip"}


def page(script="", body=""):
    """`say` adds a paragraph, and `done` enough text for the page to look loaded."""
    return f"""<!doctype html><title>Log</title><body>{body}<script>
        const say = text => document.body.appendChild(document.createElement("p")).append(text);
        const done = () => say("{PROSE}");
        const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
        const get = async (...request) => (await fetch(...request)).text();
        (async () => {{ {script} }})();
    </script>"""


def redirect(target, **headers):
    return Response(status=302, headers={"Location": target, **headers})


class Tripwire:
    """A loopback port that the guard does not allow, open for TCP and UDP."""

    def __init__(self):
        self.sockets = [socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)]
        self.sockets[1].bind(self.sockets[0].getsockname())
        self.host = "{}:{}".format(*self.sockets[0].getsockname())
        self.url = f"http://{self.host}/"

    @property
    def touched(self):
        return bool(select.select(self.sockets, [], [], 0)[0])


@pytest.fixture
def private():
    tripwire = Tripwire()
    yield tripwire
    for each in tripwire.sockets:
        each.close()


@pytest.fixture(scope="module")
def servers():
    with Server() as first, Server() as second:
        yield first, second


@pytest.fixture
def site(servers):
    for server in servers:
        server.routes.clear()
        server.requests.clear()
    return servers[0]


@pytest.fixture
def neighbour(site, servers):
    """Another origin that the guard allows."""
    return servers[1]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def http(servers, tmp_path_factory):
    opened = HttpClient(Settings(quoth_home=tmp_path_factory.mktemp("home")), [server.url for server in servers])
    yield opened
    await opened.aclose()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(http):
    shared = Browser(http)
    yield shared
    await shared.aclose()


@pytest_asyncio.fixture(loop_scope="module")
async def unstarted(http):
    own = Browser(http)
    yield own
    await own.aclose()


@pytest.fixture
def put_on_path(tmp_path, monkeypatch):
    def put(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return put


async def text_of(browser, url):
    url, markup = await browser.render(url, named_by_user=True)
    return read_markup(markup, url).text


async def test_text_that_scripts_fetch_is_read(browser, site):
    site.add("/data", Response("Wind: 风力七级".encode(), delay=1))
    site.add("/app.js", Response(gzip.compress(b"export default 'Unpacked'"), headers=SCRIPT | PACKED))
    url = site.add("/", page("done(); say((await import('/app.js')).default); say(await get('/data'))"))

    final, markup = await browser.render(url, named_by_user=True)

    document = read_markup(markup, final)
    assert (final, document.title) == (url, "Log")
    assert document.text.endswith("Unpacked\n\nWind: 风力七级")
    assert "<script" not in markup
    assert all(request.headers["user-agent"].startswith("quoth/") for request in site.requests)


async def test_a_researcher_reads_a_page_whose_text_comes_only_with_javascript(site):
    site.add("/data", "High water is at noon.")
    url = site.add("/", page("say(await get('/data')); done()", "<div id=root></div>"))

    document = await Researcher(allow_hosts=[site.url]).read(url)

    assert (document.url, document.title) == (url, "Log")
    assert document.text == f"High water is at noon.\n\n{PROSE.strip()}"


async def test_a_page_that_is_still_nearly_empty_is_waited_for(browser, site):
    assert "keeper" in await text_of(browser, site.add("/", page("await pause(1200); done()", "Loading")))


async def test_a_clock_and_a_carousel_do_not_keep_a_page_from_settling(browser, site):
    script = """done(); setTimeout(say, 15000, "Too late"); let turn = 0;
        setInterval(() => ticker.textContent = ["Ebb", "Flood"][turn++ % 2] + " " + Date.now(), 30)"""
    assert "Too late" not in await text_of(browser, site.add("/", page(script, "<p id=ticker></p>")))


async def test_a_page_that_never_settles_is_read_before_the_deadline(browser, http, site, monkeypatch):
    await text_of(browser, site.add("/warm", page("done()")))
    monkeypatch.setattr(http, "seconds", 5)
    assert "More" in await text_of(browser, site.add("/", page("setInterval(say, 20, 'More')")))


async def test_redirects_of_every_kind_lead_to_the_final_address(browser, site, neighbour):
    neighbour.add("/v2/part.js", Response(b"export default 'Found beside its module'", headers=SCRIPT))
    neighbour.add("/v2/app.js", Response(b"export {default} from './part.js'", headers=SCRIPT))
    neighbour.add("/app.js", redirect("/v2/app.js"))
    end = neighbour.add("/end", page("say((await import('/app.js')).default); done()"))
    site.add("/meta", f'<meta http-equiv=refresh content="0; url={end}">')
    site.add("/script", page("location = '/meta'"))

    final, markup = await browser.render(site.add("/", redirect("/script")), named_by_user=True)

    assert final == end
    assert "Found beside its module" in markup


async def test_posts_and_cookies_work_within_a_page_and_end_with_it(browser, site):
    site.add("/api", lambda request: f"{request.json['ask']} for {request.headers['cookie']}")
    site.add("/app", page("say(await get('/api', {method: 'POST', body: JSON.stringify({ask: 'Tides'})})); done()"))

    assert "Tides for guest=1" in await text_of(browser, site.add("/", redirect("/app", **{"Set-Cookie": "guest=1"})))
    assert "Tides for None" in await text_of(browser, site.url + "/app")


async def test_another_origin_is_read_only_with_its_consent(browser, site, neighbour):
    neighbour.add("/open", Response("Shared", headers={"Access-Control-Allow-Origin": "*"}))
    site.add("/detour", redirect(neighbour.add("/closed", "Secret")))
    urls = json.dumps([neighbour.url + "/open", neighbour.url + "/closed", "/detour"])

    text = await text_of(browser, site.add("/", page(f"for (url of {urls}) await get(url).then(say, () => 0); done()")))

    assert "Shared" in text
    assert "Secret" not in text


async def test_shadow_trees_frames_and_workers_give_their_text(browser, site):
    site.add("/frame", "<p>Framed</p>")
    site.add("/data", "Worked")
    site.add("/worker.js", Response(b"fetch('/data').then(got => got.text()).then(postMessage)", headers=SCRIPT))
    body = "<x-card id=card>slotted<b slot=none>Unslotted</b></x-card><iframe src=/frame>Fallback</iframe>"
    script = """card.attachShadow({mode: "open"}).innerHTML = "<p>Shadow and <slot></slot></p>";
        new Worker("/worker.js").onmessage = message => { say(message.data); done() }"""

    text = await text_of(browser, site.add("/", page(script, body)))

    assert text.startswith("Shadow and slotted\n\nFramed\n\nWorked")


async def test_what_a_visitor_cannot_see_is_dropped(browser, site):
    hiding = [
        "display: none",
        "visibility: hidden",
        "opacity: 0",
        "font-size: 0",
        "color: transparent",
        "position: absolute; left: -9999px",
        "text-indent: -9999px",
        "height: 0; overflow: hidden",
        "position: absolute; clip: rect(0 0 0 0)",
        "clip-path: inset(50%)",
    ]
    sheet = "".join(f".c{number} {{{style}}}" for number, style in enumerate(hiding))
    site.add("/sheet.css", Response(sheet.encode(), headers={"Content-Type": "text/css"}))
    body = "<link rel=stylesheet href=/sheet.css><noscript>Unseen</noscript>"
    body += "".join(f"<div class=c{number}>Unseen <b>unseen {number}</b></div>" for number in range(len(hiding)))
    url = site.add("/", page("getComputedStyle = () => document.body.style; done()", body))

    _, markup = await browser.render(url, named_by_user=True)

    assert "keeper" in markup
    assert "unseen" not in markup.lower()


async def test_what_a_click_or_a_scroll_would_show_is_kept(browser, site):
    body = """<div role=tabpanel hidden><p>Tab</p></div> <details><summary>Question</summary><p>Answer</p></details>
        <p style="opacity: 0; transition: opacity 1s">Fading</p>
        <div style="font-size: 0"><p class=box style="font-size: 16px">Boxed</p></div>
        <p><span class=katex><span style="position: absolute; clip: rect(1px, 1px, 1px, 1px)">
        <math><msup><mi>x</mi><mn>2</mn></msup></math></span><span>x2</span></span></p>
        <div style="display: flex"><span>12</span><span>34</span></div>
        <form><input name=matches><input name=attributes><input name=append>Form</form>"""

    text = await text_of(browser, site.add("/", page("done()", body)))

    assert text.split()[:9] == ["Tab", "Question", "Answer", "Fading", "Boxed", "x^2", "12", "34", "Form"]


async def test_images_media_and_fonts_are_not_fetched(browser, site):
    body = """<style>@font-face {font-family: f; src: url(/font)} p {font-family: f; background: url(/paper)}</style>
        <img src=/image><video src=/video autoplay></video><audio src=/audio autoplay></audio>"""
    await text_of(browser, site.add("/", page("done()", body)))
    assert [request.path for request in site.requests] == ["/"]


async def test_no_way_out_of_a_page_reaches_a_refused_host(browser, site, private):
    url, host = private.url, private.host
    site.add("/hop", redirect("/last-hop"))
    site.add("/last-hop", redirect(url))
    calls = f"fetch('{url}'); new WebSocket('ws://{host}'); new WebTransport('https://{host}')"
    site.add("/worker.js", Response(calls.encode(), headers=SCRIPT))
    site.add("/frame", page(calls))
    hints = ("stylesheet", "preconnect", "dns-prefetch", "prefetch", "prerender", "modulepreload", "icon", "manifest")
    guesses = json.dumps({"prefetch": [{"urls": [url]}], "prerender": [{"urls": ["/hop"]}]})
    body = "".join(f"<link rel={hint} href={url}>" for hint in hints)
    body += f"""<script src={url}></script><script src=/hop></script><img src={url}><object data={url}></object>
        <iframe src={url}></iframe><iframe src=/hop></iframe><iframe src=/frame sandbox=allow-scripts></iframe>
        <iframe name=inner></iframe><form id=form method=post target=inner action={url}></form>
        <a id=saved href=/hop download></a><script type=speculationrules>{guesses}</script>"""
    script = f"""{calls}; fetch("/hop"); new EventSource("{url}"); navigator.sendBeacon("{url}");
        const old = new XMLHttpRequest(); old.open("GET", "{url}"); old.send();
        form.submit(); saved.click(); open("{url}"); open("/frame");
        new Worker("/worker.js"); new SharedWorker("/worker.js"); navigator.serviceWorker.register("/worker.js");
        addEventListener("pagehide", () => fetch("{url}", {{keepalive: true}}));
        await pause(1000); done()"""
    headers = {"Link": f"<{url}>; rel=preconnect", "Content-Security-Policy": f"img-src 'none'; report-uri {url}"}

    assert "keeper" in await text_of(browser, site.add("/", Response(page(script, body), headers=headers)))
    assert site.requests_to("/last-hop")
    assert not private.touched


async def test_no_frame_has_webrtc(browser, site):
    found = "Object.getOwnPropertyNames({}).filter(name => name.endsWith('RTCPeerConnection')).length"
    site.add("/frame", page(f"parent.postMessage({found.format('self')}, '*')"))
    script = f"""const blank = document.body.appendChild(document.createElement("iframe")).contentWindow;
        say({found.format("self")}); say({found.format("blank")});
        onmessage = message => {{ say(message.data); done() }};
        document.body.insertAdjacentHTML("beforeend", "<iframe src=/frame sandbox=allow-scripts></iframe>")"""
    assert (await text_of(browser, site.add("/", page(script)))).split()[:3] == ["0", "0", "0"]


@pytest.mark.parametrize("path", [None, "/redirect", "/script", "/refresh", "/empty"])
async def test_a_refused_host_is_named_as_the_reason(browser, site, private, path):
    site.add("/redirect", redirect(private.url))
    site.add("/script", page(f"location = '{private.url}'", "Redirecting"))
    site.add("/refresh", Response("Redirecting", headers={"Refresh": f"0; url={private.url}"}))
    site.add("/empty", page(f"say(await get('{private.url}'))"))
    with pytest.raises(Unreadable, match=r"refused: 127\.0\.0\.1 is a private"):
        await text_of(browser, site.url + path if path else private.url)
    assert not private.touched


async def test_requests_go_through_the_users_proxy(unstarted, site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    site.add("/", page("say(await get('/data')); done()"))
    site.add("/data", "By proxy")

    assert "By proxy" in await text_of(unstarted, "http://harbour.example/")
    assert [request.target for request in site.requests] == ["http://harbour.example/", "http://harbour.example/data"]


async def test_files_are_out_of_reach(browser, site, tmp_path):
    (tmp_path / "diary.html").write_text("Secret")
    file = (tmp_path / "diary.html").as_uri()
    script = f"await get('{file}').then(say, () => 0); done(); location = '{file}'"

    assert "Secret" not in await text_of(browser, site.add("/", page(script, f"<iframe src={file}></iframe>")))
    for url in (file, f"view-source:{file}", site.add("/away", redirect(file))):
        with pytest.raises(Unreadable):
            await text_of(browser, url)


@posix_only
async def test_a_page_starts_no_other_program(unstarted, site, put_on_path, tmp_path):
    for opener in ("xdg-open", "xdg-email"):
        put_on_path(opener, f"touch {tmp_path / 'opened'}")
    site.add("/hop", redirect("mailto:keeper"))
    body = "<iframe src=mailto:keeper></iframe><meta http-equiv=refresh content='0; url=mailto:keeper'>"
    script = "Event.prototype.preventDefault = say; await pause(300); location = 'mailto:keeper'; setTimeout(done, 500)"
    own_sandbox = {"Content-Security-Policy": "sandbox allow-scripts"}

    with pytest.raises(Unreadable):
        await text_of(unstarted, site.url + "/hop")
    assert "keeper" in await text_of(unstarted, site.add("/", Response(page(script, body), headers=own_sandbox)))
    assert not (tmp_path / "opened").exists()


async def test_robots_txt_applies_to_pages_that_the_user_did_not_name(browser, neighbour):
    neighbour.add("/robots.txt", "User-agent: *\nDisallow: /closed")
    neighbour.add("/closed", page("done()"))
    url = neighbour.add("/", page("location = '/closed'"))

    with pytest.raises(Unreadable, match=r"robots\.txt"):
        await browser.render(url, named_by_user=False)
    assert not neighbour.requests_to("/closed")
    assert "keeper" in await text_of(browser, url)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("location = '/login'", "needs a login"),
        ("location = '/report'", "a file instead of a page: http.*/report"),
        ("location.reload()", "more than 8 redirects"),
        ("", "no text even in a browser"),
        ("for (let n = 0; n < 1100; n++) new Image().src = '/' + n", "more than 1,000 requests"),
        ("for (let n = 0; n < 5; n++) await get('/large')", "over the limit of 40 MB"),
        ("done(); for (let n = 0; n < 6e3; n++) document.body.appendChild(new Image).alt = 'x'.repeat(1900)", "10 MB"),
        ("for (const kept = []; ; ) kept.push(Array(1e6).fill(0.5))", "crashed the browser's tab"),
    ],
)
async def test_a_page_that_cannot_be_read_says_why(browser, site, script, reason):
    site.add("/login", Response("Sign in", 401))
    site.add("/report", Response(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}))
    site.add("/large", Response(gzip.compress(b" " * 9_000_000), headers=PACKED))
    with pytest.raises(Unreadable, match=reason):
        await text_of(browser, site.add("/", page(script)))


async def test_an_endless_loop_meets_the_deadline_and_harms_no_other_page(browser, http, site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(http, "seconds", 2)
        with pytest.raises(Unreadable, match="timed out after 2 s"):
            await text_of(browser, site.add("/loop", page("for (;;);")))
    assert "keeper" in await text_of(browser, site.add("/", page("alert('Hello'); done()")))


@posix_only
async def test_one_chromium_serves_a_few_pages_at_a_time_and_is_replaced_if_it_dies(unstarted, site, put_on_path):
    started = Path("started").absolute()
    put_on_path(PROGRAMS[0], f'echo $$ >> {started}; exec {CHROMIUM} "$@"')
    stuck = site.add("/stuck", page("setInterval(say, 20, 'More')"))
    renders = [asyncio.create_task(text_of(unstarted, stuck)) for _ in range(MAX_OPEN_PAGES)]
    waiting = asyncio.create_task(text_of(unstarted, site.add("/", page("done()"))))
    while len(site.requests_to("/stuck")) < MAX_OPEN_PAGES and not any(render.done() for render in renders):
        await asyncio.sleep(0.05)
    assert not site.requests_to("/")

    os.kill(int(started.read_text()), signal.SIGKILL)

    for render in renders:
        with pytest.raises(Unreadable, match="browser"):
            await render
    assert "keeper" in await waiting
    await unstarted.aclose()
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text().split()[1]), 0)


async def test_without_playwright_the_error_says_how_to_get_it(unstarted, site, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    with pytest.raises(Unreadable, match=r'needs JavaScript.*pip install "\.\[browser\]"'):
        await text_of(unstarted, site.url)


async def test_without_chromium_the_error_says_how_to_get_it(unstarted, site, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(Unreadable, match=r"needs JavaScript.*playwright install chromium"):
        await text_of(unstarted, site.url)


@posix_only
async def test_a_chromium_that_does_not_start_is_named(unstarted, site, put_on_path):
    put_on_path(PROGRAMS[0], "exit 1")
    with pytest.raises(Unreadable, match=r"needs JavaScript, and .*chromium did not start"):
        await text_of(unstarted, site.url)
