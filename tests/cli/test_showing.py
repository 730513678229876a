import subprocess
import sys

import pytest
from rich.console import Console

from quoth.answer.parsing import parse
from quoth.cli.drawing import draw_blocks
from quoth.cli.plain import print_plain
from quoth.cli.pretty import print_pretty
from quoth.runs.result import Revision
from tests.cli.terminal import Terminal
from tests.report.samples import CHINESE, ENGLISH, claim, passage, result
from tests.report.test_export import CONTROLS, MARKUP, PLACES, everywhere
from tests.report.test_presentation import PROSE, supported
from tests.support.model import Say
from tests.support.world import GROWTH, QUESTION


@pytest.fixture(params=[print_plain, print_pretty])
def printed(request, capsys):
    def show(result):
        request.param(result)
        return " ".join(capsys.readouterr().out.split())

    return show


def test_the_reason_is_first_and_revisions_and_unchecked_files_are_listed(printed):
    more = {
        "status": "partial",
        "reason": "3 of 8 claims failed their check.",
        "revisions": (Revision(old="It grew 5 % [1].", new="It grew 3.1 % [1].", reason="it says 5 %"),),
        "files": ("/runs/notes.md",),
    }
    text = printed(ENGLISH.model_copy(update=more))
    assert text.startswith("This answer is partial. 3 of 8 claims failed their check. Revenue")
    assert "It grew 5 % [1]. → It grew 3.1 % [1]. it says 5 %" in text
    assert "It employs 9,000 people. [2] contradicted: the passage says 4,200 people" in text
    assert "/runs/notes.md (written by the model; not checked)" in text


def test_a_source_shows_only_the_support_and_unjudged_claims_do_not_hold(printed):
    unjudged = claim("Revenue grew 3.1 %.", (7,), "unchecked")
    text = printed(result("Revenue grew 3.1 % [7].", status="partial", claims=[unjudged], passages=[PROSE]))
    assert text.startswith("This answer is partial. Revenue grew 3.1 % [1].")
    assert "1 unchecked" in text and "canteen" not in text and "hold" not in text


def test_markup_and_controls_stay_text_on_a_terminal(capsys):
    markup = f"{MARKUP} [red]k[/red] [/bold] :smile:"
    print_pretty(everywhere(markup + CONTROLS).model_copy(update={"passages": (passage(1, "x", title=markup),)}))
    text = "".join(capsys.readouterr().out.split())
    places = set(PLACES) - {"question", "error", "passage", "author", "title"}
    assert [place for place in places if place + "".join(markup.split()) not in text] == []
    assert not set(CONTROLS) & set(text)


def test_chinese_bold_is_a_style(capsys):
    print_pretty(CHINESE)
    assert "结论：北风" in capsys.readouterr().out


@pytest.mark.parametrize("width", [20, 40, 100])
def test_a_narrow_terminal_cuts_no_mark_off_a_table(width):
    table = "| Region | Sales | Sites | Staff |\n|-|-|-|-|\n| Europe | 310,000,000 | 12 [⚠ contradicted] | 3,100 |"
    console = Console(width=width)
    with console.capture() as capture:
        console.print(draw_blocks(parse(table)))
    assert all(part in capture.get() for part in ("⚠", "contradicted", "310,000,000", "3,100"))


def test_a_terminal_shows_the_draft_and_then_the_answer_with_its_support_marked(world):
    world.page("report", f"{GROWTH} The canteen serves soup.")
    world.model.will(Say("Revenue grew 3.1 % {{3.1}}. That is all that there is to say.", delay=0.1))
    with Terminal(QUESTION, "--allow-host", "127.0.0.1") as terminal:
        terminal.see("[…]", "Sources", f"\x1b[1;33m{GROWTH}\x1b[0m")
        assert terminal.exit_status() in (0, 3)
    assert "canteen" not in terminal.output


@pytest.mark.parametrize(("module", "needless"), [("plain", "rich"), ("pretty", "rich.markdown")])
def test_printing_a_short_answer_imports_no_checker_and_no_exporter(module, needless):
    claims = [supported("It grew 3.1 %.", PROSE, "Revenue grew 3.1 %."), claim("Buy it.", (), "advice")]
    stored = result("It grew 3.1 % [7]. Buy it. [advice]", claims=claims, passages=[PROSE])
    code = (
        f"import sys; from quoth.cli.{module} import Result, print_{module} as show\n"
        "show(Result.model_validate_json(sys.stdin.read())); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], input=stored.model_dump_json(), capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "quoth.report.presentation" in loaded
    assert not loaded & {needless, "pygments", "jinja2", "quoth.claims", "quoth.report.document", "quoth.charts"}
