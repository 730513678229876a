"""The tasks in a file."""

import itertools
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import click

from quoth.characters import harmless
from quoth.digests import digest
from quoth.errors import ConfigError

MAX_TASKS = 100_000
NAME_LENGTH = 48


@dataclass(frozen=True)
class Task:
    number: int
    question: str
    name: str
    """Safe as a file's name. It depends on the task's text and options, and not on its place in the file."""


def split_tasks(text: str) -> list[str]:
    if "\0" in text:
        raise ConfigError("The task file is not text. Save it as plain text, with a blank line between tasks.")
    lines = (harmless(line).rstrip() for line in unicodedata.normalize("NFC", click.unstyle(text)).splitlines())
    questions = ["\n".join(group).strip() for has_text, group in itertools.groupby(lines, bool) if has_text]
    if not questions:
        raise ConfigError("The task file is empty. Write the tasks with a blank line between them.")
    if len(questions) > MAX_TASKS:
        raise ConfigError(f"The file holds more than {MAX_TASKS:,} tasks. Split it.")
    return questions


def named_tasks(questions: list[str], options: str) -> list[Task]:
    """A question that is listed twice is two tasks."""
    tasks, seen = [], Counter[str]()
    for number, question in enumerate(questions, 1):
        seen[question] += 1
        words = re.sub(r"\W+", "-", question.lower())[:NAME_LENGTH].strip("-") or "task"
        tasks.append(Task(number, question, f"{words}-{digest(question, options, seen[question])}"))
    return tasks
