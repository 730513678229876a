"""The questions in a file, each with the answers that count as correct."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import click

from quoth.batch.tasks import MAX_TASKS
from quoth.characters import harmless, shorten
from quoth.digests import digest
from quoth.errors import ConfigError, Unreadable
from quoth.evaluation.rows import Cell, Table, read_tables

MAX_BYTES = 100_000_000
TITLE_ROWS = 20

# The first that a file has is taken. A column plainly named "answer" may hold some system's own, beside the true one.
QUESTION_NAMES = (
    "question", "question text", "problem", "prompt", "query", "user input", "input", "q", "frage", "pregunta", "问题",
)  # fmt: skip
ANSWER_NAMES = (
    "gold answer", "golden answer", "correct answer", "expected answer", "reference answer", "true answer",
    "final answer", "ground truth", "gold", "answer", "answer text", "target", "expected", "expected output",
    "reference", "ideal", "a", "antwort", "réponse", "respuesta", "答案",
)  # fmt: skip


@dataclass(frozen=True)
class Question:
    number: int
    """Its place among the file's questions, from 1."""
    text: str
    gold: tuple[str, ...]
    """Any one of these is correct."""


@dataclass(frozen=True)
class Columns:
    """The names that the user gave, if any."""

    question: str | None = None
    answer: str | None = None

    def indexes(self, row: Sequence[Cell]) -> tuple[int, int] | None:
        """Where the question and the answer stand, if this row is a header."""
        names = [_normalise_name("".join(cell)) for cell in row]
        question = _column_index(names, [self.question] if self.question else QUESTION_NAMES)
        answer = _column_index(names, [self.answer] if self.answer else ANSWER_NAMES)
        return None if question is None or answer is None or question == answer else (question, answer)


def read_questions(file: IO[bytes], columns: Columns, warn: Callable[[str], None]) -> list[Question]:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise ConfigError(f"{file.name} is over {MAX_BYTES // 1_000_000} MB long. Split it.")
    try:
        tables = read_tables(data, file.name)
    except Unreadable as error:
        raise ConfigError(f"Cannot read {file.name}: {error}.") from None
    pairs = [pair for table in tables for pair in _pairs(table, columns) if any(pair)]
    whole = [(asked, gold) for asked, gold in pairs if asked and gold]
    if not whole:
        raise ConfigError(_nothing_found(file.name, tables, columns))
    if len(whole) > MAX_TASKS:
        raise ConfigError(f"{file.name} holds more than {MAX_TASKS:,} questions. Split it.")
    if incomplete := [(asked or gold)[0] for asked, gold in pairs if not (asked and gold)]:
        first = shorten(incomplete[0], 60)
        warn(f"Rows left out for lack of a question or an answer: {len(incomplete):,}, first “{first}”.")
    return [
        Question(number, _tidy("\n".join(asked)), tuple(map(_tidy, gold)))
        for number, (asked, gold) in enumerate(whole, 1)
    ]


def sample(questions: Sequence[Question], limit: int | None, seed: int) -> list[Question]:
    """In the file's order, though not chosen by it. A larger sample holds the smaller, so its runs are reused."""
    chosen = sorted(questions, key=lambda each: digest(seed, each.text))[:limit]
    return sorted(chosen, key=lambda each: each.number)


def _pairs(table: Table, columns: Columns) -> Iterator[tuple[Cell, Cell]]:
    for start, header in enumerate(table[:TITLE_ROWS], 1):
        if indexes := columns.indexes(header):
            yield from (_pair(row, len(header), indexes) for row in table[start:] if row != header)
            return


def _pair(row: list[Cell], width: int, indexes: tuple[int, int]) -> tuple[Cell, Cell]:
    if any(row[width:]):
        shown = shorten(" | ".join(map("".join, row)), 100)
        raise ConfigError(f"The row “{shown}” has more cells than the header. Put quotes around text with a separator.")
    row = row + [()] * (width - len(row))
    return row[indexes[0]], row[indexes[1]]


def _column_index(names: list[str], wanted: Sequence[str]) -> int | None:
    return next((names.index(name) for name in map(_normalise_name, wanted) if name in names), None)


def _normalise_name(name: str) -> str:
    """As "Gold answers*" and "gold_answer" are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()).removesuffix("s")


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", harmless(click.unstyle(text)))


def _nothing_found(name: str, tables: Sequence[Table], columns: Columns) -> str:
    starts = [row for table in tables for row in table[:TITLE_ROWS]]
    if any(map(columns.indexes, starts)):
        return f"No row of {name} has both a question and its answer, as text or a list of texts."
    header = max(starts, key=lambda row: sum(map(bool, row)), default=[])
    found = ", ".join(shorten(cell[0], 30) for cell in header[:20] if cell) or "none"
    return (
        f"{name} needs a column named {columns.question or 'question'} and one named {columns.answer or 'answer'}; "
        f"it has: {found}. Add a header row, or give the names with --question-column and --answer-column."
    )
