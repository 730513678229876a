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


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("data/*\n!data/pub.md", ""),
        ("data/**\n!/d*/pub.md", ""),
        ("*\n!*/\n!pub.md", ""),
        ("data/*", "!pub.md"),
        ("", "*\n!pub.md\n!.gitignore"),
        ("data/", "*\n!pub.md"),
    ],
)
def test_an_allow_list_holds_in_a_named_folder(project, outer, inner):
    write({"project/.git/HEAD": "", "project/.gitignore": outer, "project/data/.gitignore": inner})
    write({f"project/data/{name}": "" for name in ("pub.md", "payroll.md", "sub/y.md")})
    assert listed("project/data") == {"project/data/pub.md"}
    assert not is_within(Path("project/data/payroll.md"), [Path("project/data").resolve()])
    Path("project/data/pub.md").unlink()
    assert listed("project/data") == set()


@pytest.mark.parametrize(
    "rules", ["data/*\n!data/.gitkeep", "data/*\n!docs/a.md\n!/b.md", "data/\n!pub.md", "*\n!pub.md"]
)
def test_an_exception_that_lets_no_document_of_the_folder_in_makes_no_allow_list(project, rules):
    write({"project/.git/HEAD": "", "project/.gitignore": rules, "project/data/a.md": ""})
    assert listed("project/data") == {"project/data/a.md"}


@pytest.mark.parametrize("rule", ["data/\n!a.md", "data/*", "*"])
def test_a_root_that_nobody_named_gets_no_exception(project, rule):
    write({"project/.git/HEAD": "", "project/.gitignore": rule, "project/data/a.md": ""})
    file, roots = Path("project/data/a.md"), [Path("project/data").resolve()]
    assert (is_within(file, roots), is_within(file, roots, are_named=False)) == (True, False)
    write({"project/.gitignore": "b.md"})
    assert is_within(file, roots, are_named=False)


def test_the_excludes_of_worktrees_submodules_and_nested_repositories_count(project):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@b.test"]
    for command in (
        "init all/main",
        "-C all/main commit --allow-empty -m first",
        "-C all/main worktree add ../tree",
        "init --separate-git-dir store all/module",
    ):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    write(dict.fromkeys(("all/main/.git/info/exclude", "store/info/exclude"), "local.md"))
    folders = ("all/main", "all/tree", "all/module")
    write({f"{folder}/{name}": "" for folder in folders for name in ("a.md", "local.md")})
    assert listed("all") == listed(*folders) == {f"{folder}/a.md" for folder in folders}
    assert not any(is_within(Path(folder, "local.md"), [Path("all").resolve()]) for folder in folders)


@pytest.mark.parametrize("repository", ["project", "project/data", "elsewhere"])
@pytest.mark.parametrize("rule", ["data/*", "payroll.md"])
def test_a_caller_gains_no_file_by_naming_a_part_of_a_servers_documents(world, project, serve, repository, rule):
    write({f"{repository}/.git/HEAD": "", "project/.gitignore": rule, "project/open/report.txt": GROWTH})
    write({"project/data/payroll.md": "Revenue at Norwind grew, and so did the swordfish bonus."})
    Path("project/open/link.md").symlink_to("../data/payroll.md")
    world.model.will("It grew 3.1 % {{3.1}}.")
    served = serve("--docs", "project")
    served.result(first := served.ask("Did revenue at Norwind grow?", docs=["project/data", "project/open"]))
    served.result(served.ask("And the bonus?", follows=first))
    sent = "".join(asked.text for asked in world.model.asked)
    assert (GROWTH in sent, "swordfish" in sent) == (True, False)


def test_a_folder_with_nothing_else_says_why_it_is_empty(project):
    Path("project/report.txt").unlink()
    with pytest.raises(quoth.ConfigError, match="ignored by git; to have one read, name it"):
        quoth.ask("Why?", docs=["project"])


FILES = [f"{folder}{name}" for folder in ("", "a/", "b/", "a/b/") for name in ("x.txt", "y.md", "a.txt")]
RULES = st.lists(
    st.builds(
        "{}{}".format,
        st.sampled_from(["", "", "!"]),
        st.sampled_from(["x.txt", "/x.txt", "*.md", "a", "b/", "/b", "a/b", "a/*.txt", "**/b/y.md", "a*", "[xy].*"])
        | st.sampled_from(["*", "*/", "/*", "**", "a/*", "a/**", "a/**/"]),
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
    roots = [Path("repo").resolve()]
    assert {f"repo/{name}" for name in FILES if is_within(Path("repo", name), roots, are_named=False)} == expected
    if expected:  # Otherwise git may ignore it as a whole.
        assert listed("repo") == expected
        assert {f"repo/{name}" for name in FILES if is_within(Path("repo", name), roots)} == expected
