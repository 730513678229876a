import asyncio
import contextlib
import sqlite3
import time

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

import quoth
from quoth.sources.library.index_files import prune_indexes
from tests.sources.test_zim import PAGES, REDIRECTS, write_archive
from tests.support.documents import draw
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


def test_a_damaged_file_is_a_gap_once_and_then_where_it_bears_on_the_question(docs):
    (broken := docs / "invoices.pdf").write_bytes(b"%PDF-1.4 nonsense")
    (docs / ".hidden.txt").write_text("Cats are secret.")
    finding, events = find('cats "OR" (NEAR* -', docs)
    assert (len(finding.passages), [gap.target for gap in finding.gaps]) == (1, [broken.as_uri()])
    assert events[-1].text.startswith("1 file could not be read")
    gaps = {query: len(find(query, docs)[0].gaps) for query in ("cats", "the invoice for cats", "zebras")}
    assert gaps == {"cats": 0, "the invoice for cats": 1, "zebras": 1}
    assert "invoices.pdf" in cli("index", docs).stderr


def test_a_scanned_page_is_a_gap_only_of_answers_that_use_its_file(docs, world):
    def text(canvas):
        canvas.drawString(72, 700, "The harbour is twelve metres deep at the quay.")

    def scan(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (60, 80))), 0, 0, 595, 842)

    (docs / "survey.pdf").write_bytes(draw(text, scan))
    world.model.will("It grew 3.1 % {{3.1}}.")
    assert world.ask(docs=[docs]).gaps == ()
    world.model.will("It is twelve metres deep {{twelve}}.")
    assert [gap.reason[:17] for gap in world.ask("How deep is the harbour?", docs=[docs]).gaps] == ["page 2 is scanned"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def add_filler(docs):
    (docs / "harbours.md").write_text("".join(f"## Harbour {each}\n\nIt has {each} piers.\n\n" for each in range(60)))


def test_the_reranker_reads_all_of_a_small_library_at_its_first_question(docs, small_models):
    finding, events = find("why won't my vehicle run", docs)
    assert (finding.passages[0].title, {each.type for each in events}) == ("cars.txt", {"progress"})


def test_a_library_is_embedded_in_the_background_after_the_command_has_ended(docs, small_models):
    add_filler(docs)
    first = cli("find", "my vehicle is broken", "--docs", docs)
    assert ("automobile" in first.stdout, "in the background (0 of 63 passages)" in first.stderr) == (False, True)
    (path,) = small_models.glob("libraries/*.sqlite")
    with contextlib.closing(sqlite3.connect(path)) as index:
        wait_for(lambda: index.execute("SELECT count(*) FROM vectors").fetchone() == (63,))
    finding, events = find("my vehicle is broken", docs)
    assert (finding.passages[0].title, events) == ("cars.txt", [])


def test_once_indexed_a_library_in_another_language_is_searched_by_meaning_too(tmp_path, small_models):
    (docs := tmp_path / "notizen").mkdir()
    (docs / "auto.txt").write_text("Der Wagen springt nicht mehr an, und die Werkstatt ist zu.")
    (docs / "see.md").write_text(
        "".join(f"## See {each}\n\nEr ist {each} Meter tief und hat eine Insel.\n\n" for each in range(60))
    )
    assert "61 passages from 2 files" in cli("index", docs).stdout
    assert find("Fahrzeug defekt", docs)[0].passages[0].title == "auto.txt"


def test_the_users_provider_can_embed_and_keywords_serve_when_it_fails(docs, world, server, small_models, monkeypatch):
    add_filler(docs)
    monkeypatch.setenv("EMBEDDINGS", "openai:small")
    assert find("cats", docs)[0].passages[0].title == "pets.txt"
    wait_for(lambda: any("There is no semantic search: openai:small" in each.text for each in find("cats", docs)[1]))

    def embeddings(request):
        texts = request.json["input"]
        return {"data": [{"embedding": [1, 0] if "Cats" in each or each == "xyzzy" else [0, 1]} for each in texts]}

    server.add("/v1/embeddings", embeddings)
    assert cli("index", docs).returncode == 0
    assert find("xyzzy", docs)[0].passages[0].title == "pets.txt"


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
