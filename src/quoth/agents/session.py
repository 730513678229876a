"""The conversation and the evidence that a follow-up question inherits from the runs before it."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from quoth.errors import NotFound
from quoth.evidence.passage import PASSAGE_CALL, Passage
from quoth.runs.history import History
from quoth.runs.journal import Journal, StoredRun
from quoth.runs.result import Result
from quoth.runs.run import Run
from quoth.runs.sessions import ANSWER_CHARACTERS
from quoth.sources.library.library import Library
from quoth.sources.page_store import PAGE, Fetch
from quoth.sources.retriever import query_for

TURNS_WITH_EVIDENCE = 3
MAX_PASSAGES = 12


@dataclass(frozen=True)
class Session:
    history: Sequence[tuple[str, str]] = ()
    """Questions and answers, oldest first."""
    given: Sequence[int] = ()
    """The passages that the last answers cited, under their ids in the new run, newest first."""
    pages: Sequence[Fetch] = ()

    def with_context(self, question: str) -> str:
        """The question for somebody who has not followed the conversation."""
        earlier = " / ".join(asked[:300] for asked, _ in self.history[-TURNS_WITH_EVIDENCE:])
        return f"{question}\n(It follows these questions: {earlier})" if earlier else question


async def load_session(run: Run, journal: Journal, library: Library | None) -> Session:
    if not run.request.earlier:
        return Session(run.request.conversation)
    results, latest = await journal.in_db_thread(_earlier_runs, journal, run.request.earlier)

    ids: dict[tuple[str, int], int] = {}
    cited = {result.run: [each.id for each in result.passages] for result in results}
    for stored in reversed(latest):
        passages = stored.parse_passages()
        # A calculation comes after its inputs, which have lower ids.
        for old in cited[stored.id]:
            passage = passages[old]
            inputs = [ids.get((stored.id, each)) for each in passage.inputs]
            if passage.kind == "calculation" and all(inputs):
                ids[stored.id, old] = run.id_of(
                    _with_new_ids(passage, dict(zip(passage.inputs, filter(None, inputs), strict=True)))
                )
            elif len(ids) < MAX_PASSAGES and _could_find(run, library, passage):
                ids[stored.id, old] = run.id_of(passage)

    def renumbered(result: Result) -> str:
        def mark(old: re.Match[str]) -> str:
            return f"[{new}]" if (new := ids.get((result.run, int(old[1])))) else ""

        return re.sub(r"\[(\d+)\]", mark, result.answer[:ANSWER_CHARACTERS])

    history = [(result.question[:ANSWER_CHARACTERS], renumbered(result)) for result in results if result.answer]
    return Session(history, list(dict.fromkeys(ids.values())), [page for each in latest for page in _pages_used(each)])


def _earlier_runs(journal: Journal, runs: Sequence[str]) -> tuple[list[Result], list[StoredRun]]:
    """Their results, and the journals of the last few. One that was forgotten since is left out."""
    results = []
    for run in runs:
        with contextlib.suppress(NotFound):
            results.append(History(journal).result(run))
    return results, [journal.load(each.run) for each in results[-TURNS_WITH_EVIDENCE:]]


def _could_find(run: Run, library: Library | None, passage: Passage) -> bool:
    """Not a file's old text, nor a page that this run's options rule out."""
    if passage.url.startswith("file:"):
        return bool(library and library.has(passage))
    is_admitted = query_for("", run.request).admits(passage.url, passage.published)
    return passage.kind != "calculation" and run.request.online and is_admitted


def _with_new_ids(calculation: Passage, ids: Mapping[int, int]) -> Passage:
    def call(old: re.Match[str]) -> str:
        return f"{old[1]}({ids.get(int(old[2]), old[2])})"

    text = PASSAGE_CALL.sub(call, calculation.text)
    return replace(calculation, text=text, inputs=tuple(ids.values()))


def _pages_used(stored: StoredRun) -> Iterator[Fetch]:
    """Those that a turn asked for or drew on. To hand on all that it inherited too would pile them up without end."""
    seen = {passage.url for passage in stored.parse_passages().values()}
    fetches = stored.entries.all(PAGE).values()
    return (fetch for fetch in fetches if fetch.wanted or (fetch.download or fetch.hit).url in seen)
