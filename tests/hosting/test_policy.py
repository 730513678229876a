import contextlib
from pathlib import Path

import pytest

from quoth.errors import ConfigError, NotAllowed
from quoth.hosting.policy import ApiRequest, ServerPolicy
from quoth.runs.journal import Journal
from quoth.runs.request import RunRequest
from quoth.runs.uploads import Uploads
from quoth.settings import Settings


@pytest.fixture
def journal():
    for name in ("library/a.txt", "library/.env", "library-2/b.txt", "secret.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("Words.")
    Path("library/link.txt").symlink_to(Path("secret.txt").absolute())
    with contextlib.closing(Journal(Settings.load())) as opened:
        yield opened


def request(journal, operator, **order):
    return ServerPolicy(operator, Settings.load()).request(ApiRequest(**{"question": "Why?"} | order), journal)


@pytest.mark.parametrize(
    "path",
    [
        "secret.txt",
        "library/../secret.txt",
        "library/link.txt",
        "library/.env",
        "library-2",
        "missing.txt",
        "~",
        "file:///%00",
    ],
)
def test_only_the_operators_documents_can_be_named(journal, path):
    for order in ({"docs": [path]}, {"mode": "verify", "question": path}):
        with pytest.raises(NotAllowed, match="may not read"):
            request(journal, {"docs": ["library"]}, **order)
    assert request(journal, {"docs": ["library"]}, docs=["library/a.txt"]).docs == (
        str(Path("library/a.txt").resolve()),
    )


@pytest.mark.parametrize(
    "order",
    [
        {"allow_hosts": ["127.0.0.2"]},
        {"model": "local:/models/x"},
        {"model": "ollama:x"},
        {"sources": ["keyless"]},
        {"docs": ["library"]},
    ],
)
def test_no_other_host_model_or_back_end_can_be_named(journal, order):
    with pytest.raises(NotAllowed):
        request(journal, {"allow_hosts": ["127.0.0.1"]}, **order)


@pytest.mark.parametrize("order", [{"sources": ["web"]}, {"docs": []}, {"mode": "wiki"}])
def test_a_server_of_private_documents_stays_offline(journal, order):
    assert not request(journal, {"docs": ["library"]}).online
    with pytest.raises(NotAllowed, match="only its documents"):
        request(journal, {"docs": ["library"]}, **order)


def test_the_operators_options_are_defaults(journal):
    operator = {"mode": "deep", "max_steps": 7, "sources": ["searxng"], "allow_hosts": ["127.0.0.1"]}
    asked = request(journal, operator, max_steps=3, max_cost=None)
    assert (asked.mode, asked.max_steps, asked.sources, asked.allow_hosts) == ("deep", 3, ("searxng",), ("127.0.0.1",))
    assert request(journal, operator, mode="wiki").sources_used == ("wikipedia",)
    assert request(journal, operator, sources=["web"]).sources == ("web",)
    with pytest.raises(NotAllowed, match="--source arxiv"):
        request(journal, operator, sources=["arxiv"])


@pytest.mark.parametrize("link", ["follows", "session"])
def test_a_follow_up_gains_no_rights_from_a_run_of_the_terminal(journal, link):
    journal.locks.release(
        lock := journal.create(RunRequest(question="Why?", session="s", docs=[str(Path("secret.txt").resolve())]))
    )
    with pytest.raises(NotAllowed):
        request(journal, {}, **{link: lock.run if link == "follows" else "s"})


def test_a_follow_up_keeps_its_attachments_and_does_not_go_online_by_a_default(journal):
    one, two = (Uploads(journal).add(name, b"Words.") for name in ("one.txt", "two.txt"))
    first = journal.enqueue(request(journal, {"sources": ["web"]}, sources=[], uploads=[one.id]))
    second = request(journal, {"sources": ["web"]}, follows=first, uploads=[two.id])
    assert (second.uploads, second.online) == ((one, two), False)


def test_an_attachment_takes_a_conversation_offline_and_following_an_older_turn_does_not_undo_that(journal):
    operator, upload = {"sources": ["web"]}, Uploads(journal).add("one.txt", b"Words.")
    first = journal.enqueue(request(journal, operator, exclude_sites=["a.test"], max_cost=2))
    journal.enqueue(private := request(journal, operator, follows=first, uploads=[upload.id]))
    third = request(journal, operator, follows=first)
    assert (private.online, third.online, third.exclude_sites, third.max_cost) == (False, False, ("a.test",), 2)
    with pytest.raises(ConfigError, match="Wiki mode"):
        request(journal, operator, follows=first, mode="wiki")
