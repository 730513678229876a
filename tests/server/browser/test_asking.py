import re

from tests.server.browser.helpers import button, expect, status, type_and_send
from tests.support.world import GROWTH, QUESTION

NOTES = {"name": "board notes.txt", "mimeType": "text/plain", "buffer": GROWTH.encode()}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
NAMES_OF_PHRASES = """async (language) => {
    const names = (phrases, path) => typeof phrases === "object"
        ? Object.entries(phrases).flatMap(([name, inner]) => names(inner, [...path, name]))
        : [path.join(".")];
    return names((await import(`/static/js/locales/${language}.js`)).default, []).sort();
}"""


def test_a_question_and_its_options_outlive_a_reload_and_get_an_answer(visit):
    page = visit()
    page.get_by_role("textbox", name="Question").fill(QUESTION)
    page.get_by_text("Sources and budget").click()
    page.get_by_label("Minutes").fill("2")
    page.reload()
    expect(page.locator(".chosen")).to_have_text("Web · 1 option set")
    with page.expect_request("**/api/runs") as asking:
        button(page, "Ask").click()
    assert asking.value.post_data_json == {
        "question": QUESTION, "mode": "standard", "sources": ["web"], "docs": [], "uploads": [],
        "review_plan": False, "max_seconds": 120,
    }  # fmt: skip
    expect(page.locator(".answer .prose")).to_have_text("Revenue grew 3.1 % in 2023 1.")
    expect(page.locator(".verdict-line")).to_contain_text("1 of 1 claim supported")
    expect(page).to_have_url(re.compile(r"/runs/\w+$"))

    page.go_back()
    expect(page.locator(".recent")).to_contain_text(QUESTION)
    expect(page.get_by_role("textbox", name="Question")).to_have_value("")


def test_an_attached_file_is_read_offline_and_opens_at_the_cited_spot(world, visit):
    page = visit()
    page.get_by_text("Sources and budget").click()
    page.get_by_label("Web").uncheck()
    type_and_send(page, "Question", QUESTION)
    expect(page.get_by_role("alert")).to_have_text("Choose a source or attach a file.")
    page.get_by_label("Web").check()
    page.evaluate(DROP, ["tool.exe", "MZ"])
    expect(page.get_by_role("alert")).to_contain_text("does not read .exe files")
    with page.expect_file_chooser() as chooser:
        button(page, "Attach files").click()
    chooser.value.set_files(NOTES)
    expect(page.locator(".attachments .icon-file")).to_have_count(1)
    page.reload()
    button(page, "Ask").click()
    page.locator(".answer").get_by_role("button", name="Source 1").click()
    link = page.get_by_role("link", name="Open at this passage").get_attribute("href")
    assert "/passages/1/source#:~:text=Revenue" in link
    assert page.request.get(link).text() == GROWTH
    expect(page.locator(".run-head .attachments")).to_have_text("board notes.txt")
    assert world.queries == []


def test_a_dropped_report_is_verified(world, visit):
    page = visit()
    page.get_by_role("radio", name="Verify").check()
    source = f"([source]({world.server.url}/report))"
    page.evaluate(DROP, ["年报.md", f"Revenue grew 3.1 % in 2023 {source}.\n\nRevenue grew 9.9 % in 2023 {source}."])
    button(page, "Ask").click()
    expect(page.locator(".verdict-line")).to_contain_text("1 of 2 claims supported")
    expect(page.locator(".note")).to_contain_text("Not all of this report could be confirmed.")
    expect(page.get_by_role("heading", level=1)).to_have_text("年报.md")


def test_a_follow_up_joins_a_thread(world, answered):
    page = answered(QUESTION)
    world.model.will("The board called the year steady {{steady}}.")
    type_and_send(page, "Ask a follow-up", "What did its board say?")
    expect(page.locator(".outcome .prose")).to_contain_text("The board called the year steady")
    assert QUESTION in world.model.steps[-1].text
    page.locator(".turn summary", has_text=QUESTION).click()
    expect(page.locator(".turn .prose")).to_contain_text("Revenue grew 3.1 %")
    page.get_by_role("link", name="Open this run").click()
    expect(page.locator(".thread", has_text="Later in this thread")).to_contain_text("What did its board say?")


def test_chinese_follows_the_browser_and_an_input_method_keeps_its_enter(world, served, visit):
    world.page("baogao", "诺风公司二零二三年的收入增长了 3.1 %，董事会认为这一年表现平稳。")
    world.model.will("收入增长了 3.1 % {{董事会}}。")
    page = visit(locale="zh-CN")
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    box = page.get_by_role("textbox", name="问题")
    box.fill("诺风公司的收入增长了")
    keys = page.context.new_cdp_session(page)
    keys.send("Input.imeSetComposition", {"text": "duoshao", "selectionStart": 7, "selectionEnd": 7})
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keys.send("Input.insertText", {"text": "多少？"})
    page.keyboard.press("Enter")
    expect(page.locator(".verdict-line")).to_contain_text("1 条论断中有 1 条有依据")
    assert [each["question"] for each in served.http.get("/api/runs").json()] == ["诺风公司的收入增长了多少？"]

    button(page, "English").click()
    button(page, "Switch to the light theme").click()
    page.reload()
    expect(status(page)).to_have_text("Answered")
    assert page.evaluate("[document.documentElement.lang, document.documentElement.dataset.theme]") == ["en", "light"]
    english, chinese = (page.evaluate(NAMES_OF_PHRASES, language) for language in ("en", "zh"))
    assert english == [name for name in chinese if not name.startswith(("tasks.", "reasons."))]


def test_the_embedded_model_comes_with_a_line_on_connecting_a_stronger_one(served, visit):
    page = visit(None)
    config = served.http.get("/api/config").json() | {"embedded": True}
    page.route("**/api/config", lambda route: route.fulfill(json=config))
    page.goto("/")
    expect(page.locator(".callout")).to_contain_text("quoth setup")
