"""What a folder holds but its owner would not share: files that git ignores, and links that lead out of it."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import quoth
from quoth.sources.library.files import is_within, list_files
from tests.support.model import Say
from tests.support.world import GROWTH


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def listed(*roots):
    listing = list_files(str(Path(root).resolve()) for root in roots)
    return {Path(path).relative_to(Path.cwd().resolve()).as_posix() for path, _ in listing.files.values()}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    write({"project/.gitignore": "credentials.json\n", "project/report.txt": GROWTH})
    write({"project/credentials.json": '{"revenue key": "swordfish"}', "diary.txt": "Revenue grew, dear diary."})
    Path("project/link.txt").symlink_to(tmp_path / "diary.txt")


def test_they_are_skipped_and_counted(world, project):
    reads = [("read", {"url": name}) for name in ("credentials.json", "link.txt")]
    world.model.will(Say(calls=reads), "It grew 3.1 % {{3.1}}.")
    result = world.ask(docs=["project"])
    sent = "".join(asked.text for asked in world.model.asked)
    assert (result.status, "swordfish" in sent, "dear diary" in sent) == ("answered", False, False)
    assert sorted((gap.target, gap.reason.partition(";")[0]) for gap in result.gaps) == [
        ("1 file or folder", "skipped as ignored by git"),
        ("1 file or folder", "skipped as linked from outside the documents"),
    ]


def test_they_are_read_when_named(project):
    assert listed("project", "project/credentials.json", "project/link.txt") == {
        "project/report.txt", "project/credentials.json", "project/link.txt", "diary.txt",
    }  # fmt: skip


def test_a_report_cannot_cite_them_into_the_judges_prompt(world, project):
    write({"project/theirs.md": "The [revenue key](credentials.json) is long. [Revenue grew](link.txt)."})
    result = world.follow(quoth.Researcher().verify("project/theirs.md"))
    assert ({claim.verdict for claim in result.claims}, result.passages) == ({"unreachable"}, ())


def test_a_link_to_an_ignored_or_hidden_file_of_the_folder_is_skipped_too(project):
    write({"project/.env": "KEY=1"})
    for name, target in (("a.txt", "credentials.json"), ("b.txt", ".env"), ("c.txt", "report.txt")):
        Path("project", name).symlink_to(target)
    assert listed("project") == {"project/report.txt", "project/c.txt"}


@pytest.mark.parametrize("rule", ["data/", "/data", "data/*", "data/**", "*"])
def test_a_named_folder_is_read_though_its_repository_ignores_it_whole(project, rule):
    write({"project/.git/info/exclude": "local.txt", ".config/git/ignore": "*.key.txt"})
    write({"project/.gitignore": f"{rule}\ncredentials.json\n\\\n"})
    write(
        dict.fromkeys((f"project/data/{name}" for name in ("a.txt", "credentials.json", "local.txt", "b.key.txt")), "")
    )
    assert listed("project/data") == {"project/data/a.txt"}


def test_a_folder_with_nothing_else_says_why_it_is_empty(project):
    Path("project/report.txt").unlink()
    with pytest.raises(quoth.ConfigError, match="ignored by git; to have one read, name it"):
        quoth.ask("Why?", docs=["project"])


FILES = [f"{folder}{name}" for folder in ("", "a/", "b/", "a/b/") for name in ("x.txt", "y.md", "a.txt")]
RULES = st.lists(
    st.builds(
        "{}{}".format,
        st.sampled_from(["", "", "!"]),
        st.sampled_from(["x.txt", "/x.txt", "*.md", "a", "b/", "/b", "a/b", "a/*.txt", "**/b/y.md", "a*", "[xy].*"]),
    ),
    max_size=4,
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(RULES, RULES)
def test_git_agrees(project, top, inner):
    if not Path("repo").exists():
        write({f"repo/{name}": "Words." for name in FILES})
        subprocess.run(["git", "init", "--quiet", "repo"], check=True)
    write({"repo/.gitignore": "\n".join(top), "repo/a/.gitignore": "\n".join(inner)})
    kept = subprocess.check_output(["git", "-C", "repo", "ls-files", "--others", "--exclude-standard"], text=True)
    expected = {f"repo/{name}" for name in kept.split() if name in FILES}
    assert listed("repo") == expected
    assert {f"repo/{name}" for name in FILES if is_within(Path("repo", name), [Path("repo").resolve()])} == expected
