"""Asking the user about a plan before any research is paid for."""

import contextlib
from collections.abc import Sequence

import questionary

from quoth.cli.prompts import PromptCancelled, ask_text, run_prompt, stderr_output
from quoth.runs.events import Planned

GO, EDIT, STOP = "Go ahead", "Edit the questions", "Stop"


async def review(plan: Planned) -> tuple[list[str], str] | None:
    """The edited questions and the reply to the planner, either of which may be empty. None stops the run."""
    reply = "Answer the question" if plan.clarification else "Say what to change"
    with contextlib.suppress(PromptCancelled):
        choice = await run_prompt(
            questionary.select("The plan:", [GO, EDIT, reply, STOP], output=stderr_output()).application
        )
        if choice == GO:
            return [], ""
        if choice == reply:
            return [], await ask_text("Your reply:")
        if choice == EDIT and (questions := await _edited(plan.questions)):
            return questions, ""
    return None


async def _edited(proposed: Sequence[str]) -> list[str]:
    questions = [await ask_text(f"{number}. (empty drops it)", each) for number, each in enumerate(proposed, 1)]
    while more := await ask_text("Another question? (empty for none)"):
        questions.append(more)
    return list(filter(None, questions))
