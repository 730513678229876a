import json
import re

from tests.server.browser.helpers import Proxy, button, expect, halting, status, type_and_send
from tests.support.crew import FACTS, LATE, REQUEST, staff_up
from tests.support.model import call, refusal
from tests.support.served import until
from tests.support.world import QUESTION

SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def steps(page):
    return page.locator(".step").all_text_contents()


def test_an_edited_plan_becomes_agents_at_work(world, visit):
    staff_up(world, report="Ida Lund leads Norwind {{Ida}}.")
    world.model.shapes["missing"] = {"missing": []}
    gate = world.model.hold(lambda asked: any(each["role"] == "tool" for each in asked.messages))
    page = visit()
    page.get_by_role("radio", name="Deep").check()
    page.get_by_label("Show me the plan first").check()
    type_and_send(page, "Question", REQUEST)
    expect(status(page)).to_have_text("Waiting for you")
    page.get_by_role("textbox", name="Sub-question").last.fill(LATE[0])
    button(page, "Remove this sub-question").first.click()
    page.reload()
    button(page, "Approve and start").click()

    expect(page.locator(".agent .task")).to_have_text([list(FACTS)[1], LATE[0]])
    expect(page.locator(".agent .badge")).to_have_text(["Working", "Working"])
    expect(page.locator(".agent").last).to_contain_text(f"{LATE[0]} Details")
    expect(page.locator(".sources").get_by_role("link", name="page3")).to_be_visible()
    expect(page.locator(".meter .cost")).to_have_text(re.compile(r"\$0\.0*[1-9]"))
    gate.set()
    expect(status(page)).to_have_text("Answered")
    page.get_by_text("Research steps").click()
    expect(page.locator(".agent .badge")).to_have_text(["Done", "Done", "Done"])
    page.locator(".agent .fold").first.click()
    expect(page.locator(".agent .notes").first).to_contain_text("Ida Lund has led Norwind since 2019")


def test_steer_stop_and_resume(world, served, visit):
    gate = world.model.hold()
    page = visit(f"/runs/{served.ask(QUESTION)}")
    type_and_send(page, "Steer the research", "Leave out 2020")
    expect(page.locator(".notices")).to_contain_text("You: Leave out 2020")
    page.get_by_role("textbox", name="Steer the research").fill("And the staff")
    button(page, "Stop").click()
    expect(status(page)).to_have_text("Stopped")
    expect(page.locator(".agent .badge")).to_have_text("Stopped")
    expect(page.get_by_role("textbox", name="Ask a follow-up")).to_have_value("And the staff")
    button(page, "Resume").click()
    expect(page.locator(".agent .badge")).to_have_text("Working")
    gate.set()
    expect(page.locator(".answer")).to_contain_text("Revenue grew 3.1 %")
    assert "Leave out 2020" in world.model.steps[-1].text


def test_a_reload_in_mid_draft_loses_nothing(world, served, visit):
    reply, gate = halting("Revenue grew **3.1 %** in 2023 {{3.1}}. ", "The year was steady {{3.1}}.")
    world.model.will(reply)
    page = visit(f"/runs/{served.ask(QUESTION)}")
    expect(page.locator(".draft strong")).to_have_text("3.1 %")
    page.get_by_role("textbox", name="Steer the research").fill("Half a thou")
    before = steps(page)
    page.reload()
    expect(page.locator(".draft")).to_have_text("Draft, not checked yetRevenue grew 3.1 % in 2023 •.")
    expect(page.get_by_role("textbox", name="Steer the research")).to_have_value("Half a thou")
    assert steps(page) == before
    page.locator(".draft .cite").hover()
    expect(page.get_by_role("dialog")).to_contain_text("steady but unremarkable")
    gate.set()
    expect(page.locator(".answer")).to_contain_text("The year was steady")
    expect(page.locator(".draft")).to_have_count(0)


def test_a_cut_stream_reconnects_through_502s_with_no_gap_or_repeat(world, served, visit):
    reply, ending = halting("Revenue grew 3.1 % in 2023 {{3.1}}. ", "The year was steady {{3.1}}.")
    world.model.will(call("search", queries=["Norwind board"]), reply)
    gate = world.model.hold()
    with Proxy(served) as proxy:
        page = visit(f"/runs/{(run := served.ask(QUESTION))}", at=proxy)
        expect(page.locator(".step")).to_have_count(3)
        proxy.cut()
        expect(status(page)).to_have_text("Reconnecting")
        gate.set()
        next(event for event in served.events(run) if event["type"] == "text")
        until(lambda: any(b"/events?after=" in each for each in proxy.refused))
        proxy.is_cut = False
        expect(status(page)).to_have_text("Writing")
        expect(page.locator(".draft .prose")).to_have_text("Revenue grew 3.1 % in 2023 •.")
        ending.set()
        expect(status(page)).to_have_text("Answered")
        kinds = [event["type"] for event in served.events(run) if event["type"] in ("thought", "action", "observation")]
        assert [each.partition(":")[0].lower() for each in steps(page)] == kinds
    assert len(world.model.steps) == 2


def test_a_hidden_tab_gives_up_its_connection_and_catches_up(world, served, visit):
    gate = world.model.hold()
    page = visit(f"/runs/{(run := served.ask(QUESTION))}")
    expect(page.locator(".step")).to_have_count(3)
    with page.expect_event("requestfailed", lambda request: "/events" in request.url):
        page.evaluate(SET_HIDDEN, True)
    gate.set()
    served.result(run)
    expect(status(page)).to_have_text("Researching")
    page.evaluate(SET_HIDDEN, False)
    expect(status(page)).to_have_text("Answered")
    expect(page.locator(".step")).to_have_count(3)


def test_a_long_replay_with_a_retraction_and_a_revision_is_drawn_from_few_requests(world, served, visit):
    world.model.hold()
    run, page = served.ask(QUESTION), visit(None)
    events = [{"type": "thought", "text": f"Thought {number}"} for number in range(2500)]
    events += [{"type": "text", "text": "Only a thought.\n\n"}, {"type": "retracted"}]
    events += [{"type": "text", "text": f"Sentence number {number} here.\n\n"} for number in range(2500)]
    events += [{"type": "revised", "old": "number 7 here", "new": "$& mended", "reason": "it was wrong"}]
    events += [{"type": "progress", "task": "Reading documents", "done": 2, "total": 5, "unit": "files"}]
    frames = (json.dumps(each | {"seq": seq, "agent": "researcher"}) for seq, each in enumerate(events, 1))
    page.route("**/events?after=0", lambda route: route.fulfill(body="".join(f"data: {each}\n\n" for each in frames)))
    drafts = []
    page.on("request", lambda request: request.url.endswith("/markdown") and drafts.append(request))
    page.goto(f"/runs/{run}")
    expect(page.locator(".draft p").nth(7)).to_have_text("Sentence $& mended.")
    expect(page.locator(".draft p")).to_have_count(2500)
    expect(page.locator(".step:visible")).to_have_count(3)
    expect(page.locator(".progress")).to_have_text("Reading documents2 / 5")
    assert len(drafts) < 20


def test_a_failed_run_says_why(world, answered):
    world.model.will(refusal(401, "bad key"))
    page = answered(QUESTION)
    expect(page.locator(".callout.failure")).to_contain_text("key")
    expect(button(page, "Resume")).to_be_visible()


def test_a_private_server_signs_in_queues_and_comes_back_from_a_restart(world, serve, visit):
    private = serve("--concurrency", "1", QUOTH_TOKEN="open-sesame-open-sesame")
    gate = world.model.hold()
    private.ask("Did revenue at Norwind grow?")
    page = visit(f"/runs/{private.ask(QUESTION)}", at=private)
    type_and_send(page, "Token", "guess")
    expect(page.get_by_role("alert")).to_have_text("That is not this server’s token.")
    type_and_send(page, "Token", "open-sesame-open-sesame")
    expect(status(page)).to_have_text("Queued")
    private.kill()
    expect(status(page)).to_have_text("Reconnecting")
    gate.set()
    private.start()
    expect(page.locator(".answer")).to_contain_text("Revenue grew 3.1 %")
    button(page, "Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
