"""Keyboard, screen reader and phone."""

import pytest

from tests.server.browser.helpers import button, expect, status, tab_to
from tests.support.crew import REQUEST, role_of, staff_up
from tests.support.model import call
from tests.support.world import QUESTION


def test_the_keyboard_alone_asks_reads_a_passage_and_exports(visit):
    page = visit()
    expect(page.get_by_role("textbox", name="Question")).to_be_focused()
    page.keyboard.type(QUESTION)
    page.keyboard.press("Enter")
    tab_to(page, cite := page.locator(".answer .cite"))
    expect(card := page.get_by_role("dialog")).to_contain_text("steady but unremarkable")
    page.keyboard.press("Enter")
    expect(card).to_be_focused()
    page.keyboard.press("Tab")
    expect(card.get_by_role("link")).to_be_focused()
    page.keyboard.press("Escape")
    expect(cite).to_be_focused()
    expect(card).to_be_hidden()
    tab_to(page, button(page, "Export"))
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename.endswith(".md")


@pytest.mark.parametrize(("theme", "phone"), [("dark", False), ("light", True)])
def test_axe_finds_nothing_and_nothing_overflows(theme, phone, world, visit):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()

    def check(ready):
        page.locator(ready).first.wait_for()
        found = axe.run(page)
        assert not found.violations_count, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    def analyst(asked, steps):
        passage = int(asked.mark("800")[1:-1])
        points = [
            {"label": str(year), "value": staff, "passage": passage} for year, staff in ((2021, 800), (2023, 1000))
        ]
        return "Staff rose {{800}}." if steps else call("chart", title="Staff", points=points)

    staff_up(
        world, "Ida Lund leads it {{Ida}}.\n\n## Growth\n\nIt grew 9.9 % in 2023 {{3.1}}. It has 77 ships.", analyst
    )
    world.model.shapes["missing"] = {"missing": []}
    gate = world.model.hold(lambda asked: role_of(asked) == "writer")
    page = visit(phone=phone)
    if theme == "light":
        button(page, "Switch to the light theme").click()
    page.get_by_role("radio", name="Team").check()
    page.get_by_label("Show me the plan first").check()
    page.get_by_role("textbox", name="Question").fill(f"{REQUEST} {'x' * 80}")
    page.get_by_text("Sources and budget").click()
    check(".panel")
    button(page, "Ask").click()
    check(".plan")
    button(page, "Approve and start").click()
    check(".agent:has-text('Write the report')")
    gate.set()
    expect(status(page)).to_have_text("Partial")
    expect(page.locator(".chart .cite")).to_have_count(1)
    page.locator(".excerpts > summary").first.click()
    page.locator(".chart .cite").click()
    expect(page.locator(".popup mark")).to_contain_text("800 staff in 2021")
    check(".popup")
    assert page.locator(".chart img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    page.keyboard.press("Escape")
    page.get_by_role("link", name="History").click()
    check(".runs")
    page.goto("/docs")
    page.locator(".entry", has_text="/api/runs/{run}/steer").click()
    page.get_by_role("link", name="Steering").click()
    expect(page.locator("#schema-Steering dt")).to_have_text("messagerequired")
    check(".entry")
