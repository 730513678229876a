"""Dividing a question into sub-questions, and letting the user change them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from quoth.agents.session import Session
from quoth.errors import BudgetSpent, UnusableReply
from quoth.models.caller import ModelCaller
from quoth.models.interface import Prompt, Reply
from quoth.models.prompts import render
from quoth.runs.events import Notice, Planned
from quoth.runs.journal import UserMessage
from quoth.sources.library.library import Library
from quoth.tools.documents import overview

MAX_FOLLOW_UPS = 2
APPROVAL_POLL_SECONDS = 0.05


def _as_question(given: Any) -> Any:
    """Some models wrap each one in an object."""
    return next((each for each in given.values() if isinstance(each, str)), given) if isinstance(given, dict) else given


Question = Annotated[str, BeforeValidator(_as_question)]


class Plan(BaseModel):
    questions: list[Question] = Field(min_length=1)
    clarification: Annotated[str, BeforeValidator(lambda given: given or "")] = ""


class FollowUps(BaseModel):
    missing: list[Question]


async def plan(caller: ModelCaller, session: Session, library: Library | None, guidance: str = "") -> list[str]:
    run, request, agent = caller.run, caller.run.request, caller.agent
    caller = replace(caller, phase="research")
    instructions = render("plan", today=date.today(), branches=request.branches, guidance=guidance)
    task = render("plan_task", question=request.question, history=session.history[-3:], documents=overview(library))

    async def propose(task: str) -> Planned:
        try:
            can_write = caller.model.profile.can_write
            made = await (caller.ask_json(Plan, instructions, task) if can_write else _brief_plan(caller))
        except (BudgetSpent, UnusableReply) as error:
            notice = Notice(text=f"There is no plan, so the question is researched as it stands: {error}")
            run.emit_once("plan", agent, notice)
            made = Plan(questions=[request.question])
        questions = _distinct(made.questions)[: request.branches] or [request.question]
        return Planned(questions=tuple(questions), clarification=made.clarification)

    planned = await propose(task)
    if request.review_plan:
        approval = await _approval(caller, planned.model_copy(update={"awaiting_approval": True}))
        if edited := _distinct(approval.questions):
            planned = Planned(questions=tuple(edited))
        elif approval.text:
            planned = await propose(f"{task}\n\nYou asked: {planned.clarification}\nThe user says: {approval.text}")
    run.emit_once("plan", agent, planned)
    return list(planned.questions)


async def follow_up_questions(caller: ModelCaller, notes: str, asked: Sequence[str], guidance: str = "") -> list[str]:
    """What is still missing."""
    run, caller = caller.run, replace(caller, phase="research")
    task = f"Question: {run.request.question}\n\n{notes}"
    steering = "\n".join(f"The user adds: {each}" for each in run.steering)
    found = await caller.ask_json(
        FollowUps, render("follow_up", most=MAX_FOLLOW_UPS, guidance=guidance), task, steering
    )
    return [each for each in _distinct(found.missing) if each not in asked][:MAX_FOLLOW_UPS]


async def _brief_plan(caller: ModelCaller) -> Plan:
    """Asked for JSON, a small model leaves the list empty. Held to numbered questions, it writes them."""
    request = caller.run.request
    instructions, example, example_plan = render("plan_brief").split("\n---\n")
    pattern = "\n".join(rf"{number}\. [^\n?？]{{8,100}}[?？]" for number in range(1, request.branches + 1))
    messages: list[str | Reply] = [example, Reply(example_plan), f"Request: {request.question}"]
    reply = await caller.call(f"{caller.agent}:plan", Prompt(instructions, messages, pattern=pattern, max_tokens=1500))
    return Plan(questions=[line.partition(" ")[2] for line in reply.text.splitlines()] or [request.question])


async def _approval(caller: ModelCaller, proposal: Planned) -> UserMessage:
    def given() -> UserMessage | None:
        return next((each for each in caller.run.messages if each.kind == "approve"), None)

    if not given():
        caller.emit(proposal)
    with caller.run.budget.paused():
        while not (approval := given()):
            await asyncio.sleep(APPROVAL_POLL_SECONDS)
    return approval


def _distinct(questions: Sequence[str]) -> list[str]:
    one_line_each = (" ".join(question.split()) for question in questions)
    return list({each.lower(): each for each in one_line_each if each}.values())
