import json
import sys
from pathlib import Path

import pytest

from quoth.web.browser import find_chromium
from tests.support.crew import FACTS, REQUEST, staff_up
from tests.support.model import Say, call
from tests.support.served import until
from tests.support.world import GROWTH, QUESTION, cli

ANSWER = "Revenue grew 3.1 % in 2023 {{3.1}}."


@pytest.fixture(autouse=True)
def norwind(world):
    world.page("report", GROWTH)
    world.model.will(ANSWER)


def test_a_run_is_answered_and_is_the_same_in_the_terminal(world, served):
    run = served.ask(QUESTION)
    events = list(served.events(run))
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert (events[0]["type"], events[-1]["type"]) == ("started", "finished")
    result = served.http.get(f"/api/runs/{run}").json()
    assert result == events[-1]["result"] == json.loads(cli("show", run, "--json").stdout)
    assert [claim["verdict"] for claim in result["claims"]] == ["supported"]
    assert [each["run"] for each in served.http.get("/api/runs", params={"search": "NORWIND grow"}).json()] == [run]
    assert served.http.get("/api/runs", params={"search": "sudwind"}).json() == []
    assert served.http.get(f"/api/runs/{run}/passages/1").json() == result["passages"][0]
    assert served.http.get(f"/api/runs/{run}/passages/1/view").json()["passage"] == result["passages"][0]
    assert served.http.get(f"/api/runs/{run}/passages/99/view").status_code == 404
    cli("export", run, "-o", "run.md")
    assert served.http.get(f"/api/runs/{run}/export?format=md").content == Path("run.md").read_bytes()
    assert served.said("finished") == [run]

    assert served.http.post(f"/api/runs/{run}/refresh").json()["claims"][0]["state"] == "holding"
    world.page("report", GROWTH.replace("3.1", "2.9"))
    assert served.http.post(f"/api/runs/{run}/refresh").json()["claims"][0]["state"] == "changed"
    assert served.http.delete(f"/api/runs/{run}").status_code == 204
    assert served.http.get(f"/api/runs/{run}").status_code == 404


def test_a_lost_stream_is_picked_up_with_no_gap_or_repeat_and_the_run_never_notices(world, served):
    gate = world.model.hold()
    run, before = served.ask(QUESTION), []
    for event in served.events(run):
        before.append(event)
        if event["type"] == "observation":
            break
    gate.set()
    after = list(served.events(run, **{"Last-Event-ID": str(before[-1]["seq"])}))
    assert before + after == list(served.events(run))
    assert after[-1]["result"]["status"] == "answered"
    assert len(world.model.steps) == 1
    ended = served.http.get(f"/api/runs/{run}/events", headers={"Last-Event-ID": str(after[-1]["seq"])})
    assert ended.status_code == 204


def test_stop_resume_and_steer(world, served):
    gate = world.model.hold()
    run = served.ask(QUESTION)
    until(lambda: world.model.steps)
    assert served.status(run) == "running"
    assert served.http.delete(f"/api/runs/{run}").status_code == 409
    assert served.http.post(f"/api/runs/{run}/resume").status_code == 409
    served.http.post(f"/api/runs/{run}/stop").raise_for_status()
    assert served.result(run)["status"] == "stopped"
    assert served.http.post(f"/api/runs/{run}/steer", json={"message": "Too late"}).status_code == 409

    served.http.post(f"/api/runs/{run}/resume").raise_for_status()
    served.http.post(f"/api/runs/{run}/steer", json={"message": "Mind the year."}).raise_for_status()
    until(lambda: len(world.model.steps) == 2)
    if "Mind the year." not in world.model.steps[-1].text:
        next(event for event in served.events(run) if event["type"] == "steered")
    gate.set()
    assert served.result(run)["status"] == "answered"
    assert "Mind the year." in world.model.steps[-1].text
    assert world.queries == [QUESTION]


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_runs_that_a_restart_cut_off_go_on_by_themselves(world, serve, ending):
    served, gate = serve("--concurrency", "1"), world.model.hold()
    runs = [served.ask(QUESTION), served.ask(f"{QUESTION} And when?")]
    until(lambda: world.model.steps)
    assert list(map(served.status, runs)) == ["running", "queued"]
    assert not getattr(served, ending)()
    gate.set()
    served.start()
    for run in runs:
        assert [each["result"]["status"] for each in served.events(run) if each["type"] == "finished"] == ["answered"]
    assert len(world.queries) == 2
    assert "Traceback" not in served.log_text


def test_a_full_queue_refuses_at_once_and_a_waiting_run_can_be_stopped(world, serve):
    served, gate = serve("--concurrency", "1", QUOTH_MAX_QUEUED=1), world.model.hold()
    first = served.ask(QUESTION)
    until(lambda: world.model.steps)
    second = served.ask(QUESTION)
    refused = served.http.post("/api/runs", json={"question": QUESTION})
    assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)
    assert cli("stop", second).returncode == 0
    assert served.result(second)["status"] == "stopped"
    gate.set()
    assert served.result(first)["status"] == "answered"
    served.http.post(f"/api/runs/{second}/resume").raise_for_status()
    assert served.result(second)["status"] == "answered"


def test_a_plan_waits_for_approval(world, served):
    staff_up(world)
    run = served.ask(REQUEST, mode="deep", review_plan=True)
    plan = next(event for event in served.events(run) if event["type"] == "plan")
    assert (plan["awaiting_approval"], plan["questions"], world.queries) == (True, list(FACTS), [])
    served.http.post(f"/api/runs/{run}/approve").raise_for_status()
    assert served.result(run)["status"] == "answered"


def test_a_conversation_about_an_attachment_stays_offline_and_deleting_it_leaves_nothing(world, served, tmp_path):
    first = served.ask(QUESTION, uploads=[served.upload("../年报 2023.txt", GROWTH.encode("utf-16"))])
    passage = served.result(first)["passages"][0]
    assert (passage["text"], passage["url"].startswith("file://upload/")) == (GROWTH, True)
    source = served.http.get(f"/api/runs/{first}/passages/{passage['id']}/source")
    assert (source.text, source.headers["content-type"]) == (GROWTH, "text/plain; charset=utf-8")
    assert served.http.post(f"/api/runs/{first}/refresh").json()["claims"][0]["state"] == "holding"

    second = served.ask("And in which year?", follows=first)
    assert served.result(second)["status"] == "answered"
    assert QUESTION in world.model.steps[-1].text
    assert served.http.get(f"/api/runs/{second}/view").json()["attachments"] == ["年报 2023.txt"]
    assert not world.queries
    for run in (first, second):
        served.http.delete(f"/api/runs/{run}").raise_for_status()
    for file in filter(Path.is_file, (tmp_path / "home").rglob("*")):
        assert "Norwind".encode("utf-16-le") not in file.read_bytes() and b"Norwind" not in file.read_bytes(), file


def test_the_copies_that_a_killed_server_left_are_cleared_at_the_next_start(world, served, tmp_path):
    served.result(served.ask(QUESTION, uploads=[served.upload("report.txt", GROWTH.encode())]))
    served.kill()
    assert list((copies := tmp_path / "home/cache/attached").iterdir())
    served.start()
    assert not list(copies.iterdir())


def test_an_attached_report_is_verified_and_cannot_name_the_servers_files(world, served, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The vault code at Norwind is 4711.")
    report = f"Norwind grew 13 % [in 2023]({world.hits[0]['url']}).\n\nThe vault code [is 4711]({secret.as_uri()})."
    result = served.result(served.ask("", mode="verify", uploads=[served.upload("theirs.md", report.encode())]))
    assert [claim["verdict"] for claim in result["claims"]] == ["contradicted", "unreachable"]


def test_a_file_that_a_run_wrote_is_a_download(world, served):
    world.model.will(call("write_file", path="out/page.html", text="<script>1</script>"), ANSWER)
    served.result(run := served.ask(QUESTION))
    view = served.http.get(f"/api/runs/{run}/view").json()
    assert view["files"] == view["unchecked_files"] == ["out/page.html"]
    file = served.http.get(f"/api/runs/{run}/files/out/page.html")
    assert (file.text, file.headers["content-type"]) == ("<script>1</script>", "application/octet-stream")
    assert served.http.get(f"/api/runs/{run}/files/..%2F..%2Fjournal.sqlite").status_code == 404


@pytest.mark.browser
def test_the_browser_the_sandbox_and_mcp_servers_work_inside_a_server(world, serve):
    if not find_chromium():
        pytest.skip("no Chromium on PATH")
    staff = {"command": sys.executable, "args": [str(Path(__file__).parents[1] / "tools/mcp_server.py")]}
    Path("mcp.json").write_text(json.dumps({"mcpServers": {"staff": staff}}))
    script = "<script>root.textContent = `Norwind opened its yard in ${1900 + 87}, by the sea.`</script>"
    url = world.server.add("/app", f'<html><title>App</title><body><div id="root"></div>{script}</body></html>')
    calls = [
        ("read", {"url": url}),
        ("python", {"code": "print(6 * 7)"}),
        ("staff__headcount", {"company": "Norwind", "year": 1}),
    ]
    world.model.will(Say(calls=calls), "It opened in 1987 {{1987}}.")
    served = serve(MCP_CONFIG="mcp.json")
    assert served.result(served.ask(f"What does {url} say?"))["status"] == "answered"
    assert "\n42\n" in (prompt := world.model.steps[-1].text) and "812 people" in prompt
