import asyncio
import threading

import pytest

from quoth.errors import SearchError
from quoth.settings import Settings
from quoth.sources.backends.service import ATTEMPTS, ServiceClient, SlidingWindowLimiter
from quoth.web.limits import RateLimiter
from tests.support.server import Response

KEY = "secret-key-0123456789"


@pytest.fixture
def limiter():
    return RateLimiter()


@pytest.fixture
def service(http, limiter):
    advice = {b"QUOTA": "the quota is spent", 403: "the key was refused"}
    return ServiceClient(Settings.load(serper_api_key=KEY), http, limiter, concurrency=2, advice=advice)


@pytest.mark.parametrize("status", [429, 503])
async def test_a_busy_service_is_asked_again(server, service, status):
    replies = iter([Response("busy", status), Response("busy", status, {"Retry-After": "0"}), {"fine": True}])
    url = server.add("/", lambda request: next(replies))
    assert (await service.call("GET", url)).json() == {"fine": True}


async def test_throttling_that_lasts_is_named(server, service):
    with pytest.raises(SearchError, match=r"throttling.*429"):
        await service.call("GET", server.add("/", Response("busy", 429)))
    assert len(server.requests) == ATTEMPTS


async def test_a_short_pause_delays_every_caller(server, service, limiter):
    url = server.add("/", Response("busy", 429, {"Retry-After": "9"}))
    first = asyncio.create_task(service.call("GET", url))
    while not limiter.delay:
        await asyncio.sleep(0.005)
    second = asyncio.create_task(service.call("GET", url))
    done, _ = await asyncio.wait([first, second], timeout=0.1)
    assert (done, len(server.requests), service.ready) == (set(), 1, False)
    first.cancel()
    second.cancel()


@pytest.mark.parametrize("pause", ["120", "inf"])
async def test_a_long_pause_is_kept_without_waiting_for_it(server, service, pause):
    url = server.add("/", Response("busy", 429, {"Retry-After": pause}))
    for _ in range(2):
        with pytest.raises(SearchError, match="throttling"):
            await service.call("GET", url)
    assert len(server.requests) == 1


async def test_a_spent_quota_is_not_asked_again(server, service):
    with pytest.raises(SearchError, match="the quota is spent"):
        await service.call("GET", server.add("/", Response({"code": "QUOTA"}, 429)))
    assert len(server.requests) == 1


async def test_advice_never_matches_a_success(server, service):
    assert (await service.call("GET", server.add("/", "QUOTA"))).body == b"QUOTA"


@pytest.mark.parametrize("padding", [0, 280])
async def test_an_unknown_failure_is_quoted_without_the_key(server, service, padding):
    with pytest.raises(SearchError, match="HTTP 400: no good") as failure:
        await service.call("GET", server.add("/", Response(f"no good {'x' * padding}{KEY}", 400)))
    assert KEY[:6] not in str(failure.value)


async def test_only_so_many_calls_run_at_once(server, service):
    slots = threading.Semaphore(2)

    def answer(request):
        if not slots.acquire(blocking=False):
            return Response("a third at once", 400)
        threading.Event().wait(0.02)
        slots.release()
        return "fine"

    url = server.add("/", answer)
    replies = await asyncio.gather(*(service.call("GET", url) for _ in range(6)))
    assert [reply.body for reply in replies] == [b"fine"] * 6


async def test_a_sliding_window_allows_a_burst_and_then_waits():
    limiter = SlidingWindowLimiter(per_minute=3)
    for remaining in (3, 2, 1):
        assert (limiter.remaining, limiter.delay) == (remaining, 0)
        await limiter.acquire()
    assert limiter.remaining == 0 and limiter.delay > 30
