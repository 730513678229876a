import compileall
import contextlib
import gc
import os
import socket
import sys

import pytest
from hypothesis import settings as hypothesis_settings

import quoth
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.settings import Settings
from quoth.web.client import HttpClient
from tests.support.commands import fork_server
from tests.support.encoders import converted
from tests.support.served import Process, Served
from tests.support.server import Server
from tests.support.world import World

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
hypothesis_settings.load_profile("seeded")

SLOW_MARKERS = ("browser", "postgres", "model")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no browser, Postgres or real model; commands are forked")


def pytest_configure(config):
    if config.option.quick:
        quick = f"not ({' or '.join(SLOW_MARKERS)})"
        config.option.markexpr = f"({config.option.markexpr}) and {quick}" if config.option.markexpr else quick
        config.option.loadscopereorder = False  # Or the files with a few slow tests come last, and one worker idles.
    if hasattr(config, "workerinput"):
        return
    # Where PYTHONDONTWRITEBYTECODE is set, each of hundreds of processes would compile quoth again.
    compileall.compile_dir(quoth.__path__[0], quiet=2)
    if config.option.quick and sys.platform == "linux":
        config.add_cleanup((stack := contextlib.ExitStack()).close)
        stack.enter_context(fork_server())


def pytest_collection_finish():
    gc.freeze()  # What is imported by now lives for good, and each full collection would walk it.


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No setting of the developer's reaches a test, and no test reaches past loopback."""
    for name in (*Settings.model_fields, "http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("QUOTH_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EMBEDDINGS", "off")  # Tests of the small models ask for `small_models`.
    # Keyless search looks up names outside Python, so give every run a back end that fails on loopback instead.
    monkeypatch.setenv("SEARXNG_URL", "http://127.0.0.1:9")
    look_up = socket.getaddrinfo

    def loopback_only(host, *args, **options):
        if host not in ("localhost", b"localhost", "::1", None) and not os.fsdecode(host).startswith("127."):
            raise socket.gaierror(f"tests stay on loopback, and {host} is not on it")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture, marker in (("postgres", "postgres"), ("chromium", "browser"), ("small_models", "model")):
            if fixture in item.fixturenames:
                item.add_marker(marker)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI no test may be skipped: {report.longrepr}"
    return report


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def world(server, monkeypatch):
    made = World(server, monkeypatch)
    yield made
    assert not made.model.faults


@pytest.fixture(scope="session")
def converted_models():
    return converted()


@pytest.fixture
def small_models(converted_models, tmp_path, monkeypatch):
    """The real ones, as after their first use."""
    monkeypatch.delenv("EMBEDDINGS")
    (folder := tmp_path / "home" / "cache" / "models").mkdir(parents=True)
    for model in converted_models.glob("models/*/"):
        (folder / model.name).symlink_to(model)
    return folder.parent


@pytest.fixture
def requests():
    """Gives a run's request, as it is stored."""

    def of(run):
        with contextlib.closing(Journal(Settings.load())) as journal:
            return History(journal).request(run)

    return of


@pytest.fixture
async def http():
    opened = HttpClient(Settings.load(), allow_hosts=["127.0.0.1"])
    yield opened
    await opened.aclose()


@pytest.fixture
def serve(world):
    """Starts `quoth serve` with these arguments and this environment. It may read the world's pages."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **environment: stack.enter_context(
            contextlib.closing(Served("--allow-host", "127.0.0.1", *arguments, **environment))
        )


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import Postgres, programs

    if not programs():
        pytest.skip("Postgres is not installed")
    with contextlib.closing(Postgres()) as running:
        yield running


@pytest.fixture
def on_postgres(postgres, monkeypatch):
    monkeypatch.setenv("QUOTH_DATABASE_URL", url := postgres.new_database())
    return url


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def either_database(request):
    return request.getfixturevalue("on_postgres") if request.param == "postgres" else None


@pytest.fixture
def worker(world, on_postgres, tmp_path, monkeypatch):
    """Starts a `quoth worker` with a home of its own, as on another machine."""
    monkeypatch.setenv("QUOTH_LEASE_SECONDS", "4")
    workers = []

    def start(*arguments, **environment):
        workers.append(Process("worker", *arguments, QUOTH_HOME=tmp_path / f"worker-{len(workers)}", **environment))
        return workers[-1]

    yield start
    for each in workers:
        each.close()
