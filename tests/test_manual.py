import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from quoth.settings import Settings
from tests.support.crew import role_of
from tests.support.model import call
from tests.support.world import GROWTH

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
SERVER = "http://127.0.0.1:8000"
GUIDE = ROOT / "docs/contributing.md"
EXAMPLES = [
    code for path, text in PAGES.items() if path != GUIDE for code in re.findall(r"```python\n(.*?)```", text, re.S)
]


@pytest.fixture
def reports(tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/2023.txt").write_text(GROWTH)


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_python_examples_run(code, world, reports, serve, capsys):
    world.model.will("Revenue grew 3.1 % {{3.1}}.")
    exec(code.replace(SERVER, serve("--docs", "reports").url) if SERVER in code else code, {})
    assert re.search("supported|finished", capsys.readouterr().out)


def test_the_curl_example_runs(world, reports, serve):
    world.model.will("Revenue grew 3.1 % {{3.1}}.")
    script = re.search(r"```sh\n(.*?)```", PAGES[ROOT / "docs/api.md"], re.S)[1]
    printed = subprocess.check_output(script.replace(SERVER, serve("--docs", "reports").url), shell=True, text=True)
    assert '"type":"finished"' in printed and f"> **{GROWTH}**" in printed


def test_the_example_settings_are_valid():
    Path(".env").write_text(text := re.sub(r"(?m)^#(?=\w)", "", (ROOT / ".env.example").read_text()))
    assert {name.lower() for name in re.findall(r"(?m)^(\w+)=", text)} <= Settings.model_fields.keys()
    Settings.env_file(Path()).trust()
    assert Settings.load().quoth_public_url == "https://research.example.org"


def follow(heading):
    """Do as that section of the guide says, to a copy of quoth if it changes any. Gives what its script prints."""
    section = PAGES[GUIDE].partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    *files, (_, _, script) = re.findall(r"```(\w+)\n(?:# (\S+)\n)?(.*?)```", section, re.S)
    if any(name.startswith("src/") for _, name, _ in files):
        shutil.copytree(ROOT / "src/quoth", "src/quoth")
    for language, name, text in files:
        Path(name).write_text(patched(Path(name).read_text("utf-8"), text) if language == "diff" else text, "utf-8")
        if name == "pyproject.toml":
            register(tomllib.loads(text)["project"])
    environment = os.environ | {"PYTHONPATH": str(Path("src").absolute())}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def patched(text, diff):
    for hunk in diff.split("@@\n"):
        old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def register(project):
    """Write the metadata that installing the project would."""
    (info := Path(f"{project['name']}-{project['version']}.dist-info")).mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    [(group, points)] = project["entry-points"].items()
    (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))


def test_the_guides_tool_is_called_and_cited(world, reports):
    world.model.will(call("weekday", day="2023-12-31"), "It ended on a Sunday {{Sunday}}.")
    assert follow("Add a tool") == "2023-12-31 is a Sunday."


def test_the_guides_source_is_searched_and_cited(world):
    world.model.will("Norwind was founded in 1987 {{1987}}.")
    assert follow("Add a source") == "https://almanac.example/norwind"


def test_the_guides_reader_reads_a_file_in_a_folder(world):
    world.model.will("Revenue grew 3.1 % {{3.1}}.")
    assert follow("Add a reader") == "Revenue grew 3.1 % in 2023."


def test_the_guides_role_leaves_a_note_for_the_writer(world, reports):
    doubt = "The board called the year unremarkable"
    world.model.shapes |= {"questions": {"questions": ["How much did revenue grow?"]}, "missing": {"missing": []}}
    world.model.will(lambda asked: (doubt if role_of(asked) == "skeptic" else "Revenue grew 3.1 %") + " {{3.1}}.")
    assert follow("Add a role") == "Revenue grew 3.1 % [1]."
    asked = {role_of(step): step for step in world.model.steps}
    assert asked["skeptic"].tools == ["search"] and "Look for evidence against" in asked["skeptic"].text
    assert doubt in asked["writer"].text


def test_every_setting_is_in_the_manual():
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in "".join(PAGES.values())] == []


def test_every_link_leads_somewhere():
    links = [
        (path.parent / name).resolve()
        for path, text in PAGES.items()
        for name in re.findall(r"\]\(([\w/.]+\.md)", text)
    ]
    assert [link for link in links if link not in PAGES] == []
