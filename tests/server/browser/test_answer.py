from pathlib import Path

from tests.server.browser.helpers import button, expect, status, tab_to, type_and_send
from tests.support.model import call, refusal, verdicts
from tests.support.server import Response
from tests.support.world import GROWTH, QUESTION, html

STAFF = "Norwind had 800 staff at the end of the year."
YARD = "Its yard is in Esbjerg, by the sea."
SALES = (
    "<table><tr><th>Norwind revenue</th><th>2022</th><th>2023</th></tr>"
    "<tr><td>Europe</td><td>410</td><td>455</td></tr><tr><td>Asia</td><td>120</td><td>131</td></tr></table>"
)


def judge(**labels):
    """A claim that holds one of these words gets its label. Any other is supported."""

    def label(claim):
        return next((given for word, given in labels.items() if word in claim), "supported")

    return lambda asked: verdicts(*map(label, asked.claims))(asked)


def test_a_citation_shows_its_passage_to_a_pointer_and_to_a_finger(world, answered, visit):
    page = answered(QUESTION)
    page.locator(".answer .cite").hover()
    card = page.get_by_role("dialog", name="Source 1")
    expect(card.locator("blockquote")).to_have_text(GROWTH)
    assert card.get_by_role("link").get_attribute("href").startswith(f"{world.server.url}/report#:~:text=Revenue%20at")
    page.get_by_role("heading", level=1).hover()
    expect(card).to_be_hidden()

    phone = visit("/runs/last", phone=True)
    phone.locator(".answer .cite").tap()
    expect(phone.get_by_role("dialog").locator("blockquote")).to_be_in_viewport(ratio=1)
    button(phone, "Close").tap()
    expect(phone.get_by_role("dialog")).to_be_hidden()
    assert phone.url == page.url


def test_failed_claims_conflicts_and_gaps_are_shown_in_words(world, answered):
    lost = world.hit("lost", Response("", 404))
    world.model.will(
        "Revenue grew 3.1 % in 2023 {{3.1}}. The board was thrilled {{3.1}}. Revenue grew 9.9 % in 2023 {{3.1}}."
    )
    world.model.shapes["verdicts"] = judge(thrilled="unsupported")
    page = answered(QUESTION)
    expect(page.locator(".verdict-line")).to_contain_text("1 of 3 claims supported")
    expect(page.locator(".doubted")).to_contain_text(["The board was thrilled", "Revenue grew 9.9 %"])
    expect(page.locator(".doubts")).to_contain_text("nothing cited bears it out")
    expect(page.locator(".note")).to_have_text("This answer is partial.2 of 3 claims failed their check.")
    expect(page.locator(".doubts .cite")).to_have_text("1")
    expect(page.locator(".conflicts blockquote")).to_have_text(GROWTH)
    expect(page.locator(".gaps")).to_contain_text(lost)
    button(page, "contradicted").click()
    expect(page.get_by_role("dialog").locator(".reason")).to_contain_text("3.1")


def test_claims_that_no_judge_read_are_not_passed_off_as_supported(world, answered):
    world.model.shapes["verdicts"] = refusal(400, "no")
    page = answered(QUESTION)
    expect(line := page.locator(".verdict-line.info")).to_contain_text("1 of 1 claim not judged")
    assert not {"supported", "holds", "passed"} & set(line.inner_text().split())
    expect(page.locator(".doubted")).to_have_count(0)

    type_and_send(page, "Ask a follow-up", "By how much?")
    page.locator(".turn summary").first.click()
    expect(page.locator(".turn .callout")).to_contain_text("1 of 1 claims were not judged")


def test_markup_from_a_source_the_model_or_the_user_stays_text(world, answered):
    tag = "<img src=x onerror=alert(1)>"
    escaped = tag.replace("<", "&lt;")
    world.hit("odd", Response(html(escaped, f"Norwind revenue notes say {escaped} and =SUM(A1) in plain words.")))
    world.model.will(
        call("search", queries=[tag], why=tag),
        f"The notes say {tag} {{{{SUM}}}}.\n\n![logo](/logo.png) [Click](javascript:alert(1))\n\n"
        "| A | B |\n|---|---|\n| <b>ragged</b> |\n| one | two | three |",
    )
    page = answered(f"{QUESTION} {tag}")
    page.locator(".answer .cite").first.click()
    for part in ("h1", ".answer > .prose", ".agent", ".sources", ".popup figcaption", ".popup blockquote"):
        expect(page.locator(part)).to_contain_text(tag)
    expect(page.locator(".answer table")).to_contain_text("<b>ragged</b>")
    expect(page.locator("main img, main b, .popup img, .prose a")).to_have_count(0)


def test_export_and_copy(served, answered):
    page = answered(QUESTION)
    markdown = served.http.get("/api/runs/last/export?format=md").text
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    assert download.value.suggested_filename == f"quoth-{page.url.rpartition('/')[2]}.md"
    assert Path(download.value.path()).read_text(encoding="utf-8") == markdown

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == markdown

    served.http.delete("/api/runs/last")
    button(page, "Export").click()
    page.get_by_role("button", name="BibTeX").click()
    expect(page.locator("#toast")).to_contain_text("There is no run")


def test_sources_are_numbered_as_in_the_text_and_each_citation_opens_its_own_sentence(world, answered):
    world.page("facts", f"{STAFF} {YARD}")
    world.model.will("It had 800 staff {{800}}. Revenue grew 3.1 % {{3.1}}. Its yard is in Esbjerg {{Esbjerg}}.")
    page = answered(QUESTION)
    expect(cites := page.locator(".answer .cite")).to_have_text(["1", "2", "1"])
    for place, sentence in enumerate((STAFF, GROWTH, YARD)):
        cites.nth(place).click()
        expect(page.locator(".popup blockquote")).to_have_text(sentence)
        expect(page.locator(".popup mark")).to_have_text(sentence)
        expect(page.locator(".popup .whole")).to_have_count(int(sentence != GROWTH))
        page.keyboard.press("Escape")

    expect(page.locator(".cited .number")).to_have_text(["1", "2"])
    expect(page.locator(".cited .title")).to_have_text(["facts", "report"])
    tab_to(page, page.locator(".excerpts > summary").first)
    page.keyboard.press("Enter")
    expect(page.locator(".cited mark:visible")).to_have_text([STAFF, YARD])


def test_a_cell_opens_as_a_table_and_the_keyboard_unfolds_the_whole_passage(world, answered):
    world.page("sales", SALES)
    world.model.will("| Region | 2022 | 2023 |\n|---|---|---|\n| Asia | 125 {{131}} | 131 {{131}} |")
    world.model.shapes["verdicts"] = lambda asked: verdicts(
        *("supported" if "Asia" in claim else "no_claim" for claim in asked.claims)
    )(asked)
    page = answered(QUESTION)
    expect(page.locator(".answer .doubted")).to_contain_text(["125"])
    tab_to(page, cite := page.locator(".answer .cite").last)
    page.keyboard.press("Enter")
    expect(card := page.get_by_role("dialog")).to_be_focused()
    expect(card.get_by_role("cell")).to_have_text(["Asia", "120", "131"])
    expect(card.locator("mark")).to_have_text("131")
    tab_to(page, card.get_by_text("Whole passage"))
    page.keyboard.press("Enter")
    expect(card.locator(".whole").get_by_role("row")).to_have_count(3)
    expect(card).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(cite).to_be_focused()


def test_advice_and_inferences_are_named_and_only_what_failed_is_underlined(world, answered):
    world.model.will(
        "Revenue grew 3.1 % in 2023 {{3.1}}. So it is no longer shrinking. You should wait before buying.\n\n"
        "```sh\nnorwind export\n```\n\nThe board was thrilled {{3.1}}.\n\n```\nnorwind purge\n```\n\n{{3.1}}"
    )
    world.model.shapes["verdicts"] = judge(
        shrinking="inference", wait="advice", export="advice", thrilled="unsupported", purge="unsupported"
    )
    page = answered(QUESTION)
    expect(page.locator(".answer .tag")).to_have_text(["inference", "advice", "advice", "unsupported", "unsupported"])
    expect(page.locator(".answer p .doubted")).to_contain_text(["The board was thrilled"])
    expect(page.locator(".code pre")).to_have_text(["norwind export", "norwind purge"])
    expect(page.locator(".code:has(.doubted)")).to_have_text("norwind purge1unsupported")
    expect(page.locator(".note")).to_contain_text("2 of 4 claims failed")
    expect(page.locator(".verdict-line :is(strong, .facts span)")).to_have_text(
        ["1 of 4 claims supported", "1 inference, 2 unsupported", "2 pieces of advice", "low confidence"]
    )
    button(page, "advice").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("own recommendation")


def test_a_correction_is_listed_and_a_written_file_is_labelled(world, answered):
    world.model.will(call("write_file", path="notes.md", text="It grew 99 %."), "Revenue grew 13 % {{3.1}}.")
    world.model.shapes["repairs"] = {"repairs": [{"claim": 1, "sentence": "Revenue grew 3.1 % {{3.1}}."}]}
    page = answered(QUESTION)
    expect(status(page)).to_have_text("Answered")
    expect(page.locator(".revisions .claim")).to_have_text("Revenue grew 13 % [1]. → Revenue grew 3.1 % [1].")
    expect(page.locator(".revisions .reason")).to_contain_text("13")
    expect(page.locator(".step.revised ins")).to_have_text("Revenue grew 3.1 % [•].")
    expect(page.locator(".files li")).to_have_text("notes.mdWritten by the model; not checked")
    button(page, "中文").click()
    expect(page.locator(".files li")).to_have_text("notes.md由模型撰写，未经核查")


def test_with_no_answer_the_closest_passages_are_shown_unmarked(world, answered):
    world.model.will("I found nothing on that.")
    world.model.shapes["verdicts"] = verdicts("no_claim", answered=False)
    page = answered(QUESTION)
    expect(page.locator(".closest blockquote")).to_have_text(GROWTH)
    expect(page.locator("mark")).to_have_count(0)


def test_a_refresh_marks_the_words_that_differ_and_outlives_a_reload(world, answered):
    page = answered(QUESTION)
    button(page, "Refresh").click()
    expect(page.locator(".refreshed")).to_contain_text("unchanged for 1 of 1 claim")
    world.page("report", edited := GROWTH.replace("3.1", "2.9"))
    button(page, "Refresh").click()
    expect(page.locator(".refreshed > summary")).to_be_focused()
    for _ in range(2):
        expect(page.locator(".comparison blockquote:visible")).to_have_text([GROWTH, edited])
        expect(page.locator(".comparison :is(del, ins)")).to_have_text(["3.1", "2.9"])
        page.reload()
    button(page, "source changed").click()
    expect(page.locator(".popup ins")).to_have_text("2.9")

    world.page("report", YARD)
    button(page, "Refresh").click()
    expect(page.locator(".refreshed .comparison")).to_contain_text("the source no longer says this")
