"""Asking the judge whether answers are correct. Each grade is stored as it arrives, and paid for once."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationError

from quoth.digests import digest
from quoth.errors import ModelDown, ModelError
from quoth.evaluation.questions import Question
from quoth.models.caller import ModelCaller
from quoth.models.interface import Model
from quoth.models.prompts import render
from quoth.researcher.find import unrecorded_run
from quoth.researcher.services import Services
from quoth.runs.request import RunRequest
from quoth.runs.result import Record, Usage

Label = Literal["correct", "incorrect", "not_attempted"]


class Ruling(Record):
    reason: Annotated[str, BeforeValidator(lambda given: given or "")] = ""
    grade: Annotated[Label, BeforeValidator(lambda given: str(given).strip().lower().replace(" ", "_"))]


class Grade(Record):
    label: Label | None = None
    """None if the judge gave none. `reason` then says why."""
    reason: str = ""
    usage: Usage = Field(default_factory=Usage)
    """Summed over all attempts."""


class Grader:
    """Grading is not journalled, so that a later run cannot find the correct answers."""

    def __init__(self, judge: Model, services: Services, folder: Path, jobs: int) -> None:
        self.name = judge.name
        self._judge = judge
        self._services = services
        self._folder = folder
        self._slots = asyncio.Semaphore(jobs)
        self._outage = ""
        folder.mkdir(exist_ok=True)

    async def grade(self, run: str, question: Question, sentences: Sequence[str]) -> Grade:
        instructions, task = render("grade"), render("grade_task", question=question, sentences=sentences)
        grade_file = self._folder / f"{digest(run, self.name, instructions, task)}.json"
        if (earlier := _stored(grade_file)).label:
            return earlier
        async with self._slots:
            grade = await self._ask(instructions, task, earlier.usage)
        grade_file.write_text(grade.model_dump_json(), "utf-8")
        return grade

    async def _ask(self, instructions: str, task: str, spent: Usage) -> Grade:
        if self._outage:
            return Grade(reason=self._outage, usage=spent)
        run = unrecorded_run(RunRequest.of(question="grade"), self._services, lambda event: None)
        try:
            ruling = await ModelCaller(run, "grader", self._judge).ask_json(Ruling, instructions, task)
            return Grade(label=ruling.grade, reason=ruling.reason, usage=spent + run.budget.usage)
        except ModelError as error:
            if isinstance(error, ModelDown):
                self._outage = str(error)  # Every further answer would wait through the same retries.
            return Grade(reason=str(error), usage=spent + run.budget.usage)


def _stored(grade_file: Path) -> Grade:
    try:
        return Grade.model_validate_json(grade_file.read_bytes())
    except (FileNotFoundError, ValidationError):  # A crash may have cut it short.
        return Grade()
