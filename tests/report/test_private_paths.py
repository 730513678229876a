import io
import zipfile
from pathlib import Path

import pypdfium2
import pytest

import quoth
from tests.support.world import GROWTH, cli


def contents(run, format):
    file = Path(f"out.{format}")
    assert cli("export", run, "-o", file).returncode == 0
    if format == "pdf":
        return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(file)) + str(
            file.read_bytes()
        )
    if format == "docx":
        package = zipfile.ZipFile(io.BytesIO(file.read_bytes()))
        return "".join(package.read(name).decode(errors="replace") for name in package.namelist())
    return file.read_text()


@pytest.fixture
def folder():
    (folder := Path("zyxomma (private)/reports/2023")).mkdir(parents=True)
    (folder / "annual.txt").write_text(GROWTH)
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 torn")
    return folder


@pytest.mark.parametrize("format", ["pdf", "docx", "html", "bib"])
def test_a_document_names_files_from_the_docs_folder(world, folder, format):
    world.model.will("It grew 3.1 % {{3.1}}.")
    text = contents(world.ask(docs=[folder.parent]).run, format)
    assert ("zyxomma" in text, "file:" in text, "2023/annual.txt" in text) == (False, False, True)
    assert "2023/torn.pdf" in text or format == "bib"


def test_json_keeps_the_url(world, folder):
    world.model.will("It grew 3.1 % {{3.1}}.")
    assert (folder / "annual.txt").resolve().as_uri() in contents(world.ask(docs=[folder]).run, "json")


def test_a_verified_file_and_its_sources_go_by_their_names(world, folder):
    (report := folder / "theirs.md").write_text("Revenue [grew 3.1 %](annual.txt). It is [big](gone.txt).")
    text = contents(world.follow(quoth.Researcher().verify(report)).run, "html")
    assert ("zyxomma" in text, all(name in text for name in ("theirs.md", "annual.txt", "gone.txt"))) == (False, True)
