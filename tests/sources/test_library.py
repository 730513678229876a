import asyncio

import pytest

import quoth
from quoth.sources.library.index_files import prune_indexes
from tests.sources.test_zim import PAGES, REDIRECTS, write_archive
from tests.support.world import GROWTH, cli


def find(query, docs):
    events = []

    async def first():
        return [each async for each in quoth.Researcher().find([query], docs=[docs], on_event=events.append)]

    return asyncio.run(first())[0], events


@pytest.fixture
def docs(tmp_path):
    (folder := tmp_path / "docs" / "inner").mkdir(parents=True)
    for name, text in {
        "growth.md": GROWTH,
        "pets.txt": "Cats sleep a lot.",
        "cars.txt": "The automobile would not start.",
    }.items():
        (folder / name).write_text(text)
    return folder


def test_only_changed_files_are_read_again_and_deleted_ones_go(docs):
    assert find("cats", docs.parent)[1][-1].total == 3
    assert find("cats", docs.parent)[1] == []
    (docs / "pets.txt").write_text("Dogs sleep a lot.")
    (docs / "growth.md").unlink()
    finding, events = find("cats dogs revenue", docs.parent)
    assert ([each.text for each in finding.passages], events[-1].total) == (["Dogs sleep a lot."], 1)


def test_a_damaged_file_is_a_gap_every_time_and_the_rest_is_read(docs):
    (docs / "broken.pdf").write_bytes(b"%PDF-1.4 nonsense")
    (docs / ".hidden.txt").write_text("Cats are secret.")
    for _ in range(2):
        finding, _ = find('cats "OR" (NEAR* -', docs)
        assert (len(finding.passages), [gap.target for gap in finding.gaps]) == (1, [(docs / "broken.pdf").as_uri()])


def test_once_indexed_a_library_is_searched_by_meaning_too(docs):
    assert not find("my vehicle is broken", docs)[0].passages
    assert "3 passages from 3 files" in cli("index", docs).stdout
    assert find("my vehicle is broken", docs)[0].passages[0].title == "cars.txt"


def test_the_users_provider_can_embed_and_keywords_serve_when_it_fails(docs, world, server, monkeypatch):
    monkeypatch.setenv("EMBEDDINGS", "openai:small")
    finding, events = find("cats", docs)
    assert (len(finding.passages), "keywords alone" in events[-1].text) == (1, True)
    server.add(
        "/v1/embeddings",
        lambda request: {
            "data": [
                {"embedding": [1, 0] if "Cats" in text or text == "feline" else [0, 1]}
                for text in request.json["input"]
            ]
        },
    )
    assert find("feline", docs)[0].passages[0].title == "pets.txt"


def test_old_indexes_go_past_the_cap(docs, tmp_path):
    find("cats", docs)
    find("cats", docs.parent)
    keep, _ = (indexes := tmp_path / "home/cache/libraries").glob("*.sqlite")
    prune_indexes(keep, max_bytes=1)
    assert list(indexes.glob("*.sqlite")) == [keep]


def test_an_archive_serves_both_modes_and_refresh_with_no_network(world, tmp_path):
    path = write_archive(tmp_path / "coast.zim", PAGES, REDIRECTS)
    question = "Where was the person who charted the Bay of Teal born?"
    world.model.will("She was born in Oakhaven {{Oakhaven}}.")
    assert world.ask(question, docs=[path]).passages[0].url == f"{path.as_uri()}/Mara_Venn"
    world.model.will("Action 1: Search[The Pathfinder]", "Action 2: Finish[Oakhaven]")
    assert world.ask(question, docs=[path], mode="wiki").status == "answered"
    assert cli("refresh", "last").stdout.endswith("1 holding\n")
    assert {request.path for request in world.server.requests} == {"/v1/chat/completions"}
