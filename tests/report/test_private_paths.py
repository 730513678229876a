import io
import zipfile
from pathlib import Path

import pypdfium2
import pytest

import quoth
from quoth.report.presentation import present
from quoth.report.private_paths import with_relative_paths
from tests.report.samples import claim, passage, result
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
    (folder := Path("zyxomma (private), old/reports/2023")).mkdir(parents=True)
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


@pytest.mark.parametrize("format", ["pdf", "docx", "html", "bib"])
def test_a_folder_typed_through_a_link_is_named_from_there(world, folder, format):
    (link := Path("xyster, (mine)").absolute()).symlink_to(folder.parent.parent.absolute())
    world.model.will(f"It grew 3.1 % {{{{3.1}}}}. I could not read {folder.absolute()}/torn.pdf.")
    asked = world.ask(f"How did revenue grow, by {link}/reports/2023/annual.txt?", docs=[link / "reports"])
    text = contents(asked.run, format)
    assert [part for part in ("zyxomma", "xyster", Path.cwd().name) if part in text] == []
    assert "by 2023/annual.txt?" in text


@pytest.mark.parametrize(
    ("docs", "typed", "shown"),
    [
        (["/data/a b, (c)"], "See /data/a b, (c)/x/y.txt, please", "See x/y.txt, please"),
        (["/data/a b, (c)"], "What is in /data/a b, (c)?", "What is in a b, (c)?"),
        (["/data/docs"], "(file:///data/docs/a,b%20(1)/c.txt)", "(a,b (1)/c.txt)"),
        (["/data/docs"], "file:///elsewhere/a),b/c.txt: gone", "c.txt: gone"),
        (["/data/ann/docs"], "And /data/ann/other/z.txt?", "And z.txt?"),
        (["/data/ann/lease.pdf"], "Read /data/ann/lease.pdf.", "Read lease.pdf."),
        (["/data/a", "/srv/b"], "/data/a/x.txt or /srv/b/x.txt", "a/x.txt or b/x.txt"),
        ([], "Path:/home/ann/tax/2023.pdf and/or ~/tax/2024.pdf", "Path:2023.pdf and/or 2024.pdf"),
        ([], "请总结/Users/ann/合同/租约.pdf的内容", "请总结租约.pdf的内容"),
        (["C:\\Users\\ann\\docs"], "C:\\Users\\ann\\docs\\a.txt file:///C:/Users/ann/docs/b.txt", "a.txt b.txt"),
        (["/docs"], "/etc/hosts, GET /api/v1/users, https://a.example/docs/home/x, /docs2/a, 1/2", None),
    ],
)
def test_a_path_in_the_question(docs, typed, shown):
    assert with_relative_paths(result(question=typed), docs).question == (shown or typed)


def test_an_answer_loses_the_users_folders_and_keeps_a_manuals():
    answer = r"Put /data/\[old\] docs/a.txt in /home/user/.config/app."
    assert with_relative_paths(result(answer), ["/data/[old] docs"]).answer == "Put a.txt in /home/user/.config/app."


def test_two_files_of_one_name_stay_two_sources():
    passages = [passage(1, "A.", "file:///x/a/notes.txt"), passage(2, "B.", "file:///x/b/notes.txt")]
    stored = result("A [1]. B [2].", claims=[claim("A.", (1,)), claim("B.", (2,))], passages=passages)
    assert [each.passage.url for each in present(with_relative_paths(stored, [])).sources] == [
        "notes.txt",
        "notes.txt (2)",
    ]
