"""From a checked answer to the run's result: its status, its confidence, and what it leaves open."""

from collections.abc import Iterator, Sequence

from quoth.agents.context import ModeResult
from quoth.agents.coverage import partly_read
from quoth.agents.standing import confidence, shortfalls
from quoth.characters import shorten
from quoth.errors import BudgetSpent
from quoth.evidence.language import detect_language
from quoth.evidence.markdown import escape
from quoth.runs.request import RunRequest
from quoth.runs.result import CitedPassage, Gap, Result, Status
from quoth.runs.run import Run
from quoth.sources.retriever import NO_HITS, Retriever
from quoth.tools.results import ReadInOrder, Searched, ToolResult
from quoth.wording import wording_for

CLOSEST_PASSAGES = 3
TITLE_LENGTH = 80

NOTHING_FOUND = {
    "en": "No answer was found in the sources that were read.",
    "zh": "在已阅读的来源中没有找到答案。",
    "de": "In den gelesenen Quellen wurde keine Antwort gefunden.",
    "es": "No se encontró ninguna respuesta en las fuentes leídas.",
    "fr": "Aucune réponse n'a été trouvée dans les sources lues.",
    "ru": "В прочитанных источниках ответ не найден.",
    "ja": "読んだ資料の中に答えは見つかりませんでした。",
}


def build_result(outcome: ModeResult, run: Run, retriever: Retriever) -> Result:
    request, claims = run.request, outcome.answer.claims
    language = detect_language(request.question)
    results = [result for conversation in outcome.conversations for result in conversation.results()]
    cited = sorted({each for claim in claims for each in claim.passages if each in run.passages})
    closest = [each for result in results for each in result.passages][:CLOSEST_PASSAGES] if not claims else []
    passages = tuple(CitedPassage.of(each, run.passages[each]) for each in cited or closest)

    cited_urls = {run.passages[each].url for each in cited}
    lengths = _lengths(outcome, retriever, request, cited_urls)
    unread = list(partly_read(lengths, run.passages.values(), language))
    text = outcome.answer.text or NOTHING_FOUND.get(language, NOTHING_FOUND["en"])
    text += "".join(f"\n\n*{escape(gap.reason)}*" for gap in unread)

    words = wording_for(language if outcome.is_only_quotes else detect_language(text))
    reason = " ".join(shortfalls(outcome, words, is_audit=not request.mode_spec.answers_questions))
    status = _status(outcome, bool(cited), bool(reason))
    gaps = _gaps(outcome, request.question, retriever, results, cited_urls)
    pages = retriever.pages.urls_read() | {each.url for each in run.passages.values() if each.kind == "text"}
    return Result(
        run=run.id, question=request.question, mode=request.mode, status=status, answer=text, claims=claims,
        confidence=confidence(status, claims, passages), passages=passages, gaps=tuple(dict.fromkeys((*gaps, *unread))),
        usage=run.budget.usage.model_copy(update={"pages": len(pages)}), charts=tuple(outcome.charts),
        reason=reason if status == "partial" else None, revisions=outcome.answer.revisions,
        title=shorten(outcome.title or request.question, TITLE_LENGTH), source_numbers=dict(outcome.source_numbers),
    )  # fmt: skip


def _status(outcome: ModeResult, cites_evidence: bool, has_shortfall: bool) -> Status:
    if cites_evidence:
        return "partial" if has_shortfall else "answered"
    was_cut_off = outcome.limit and not outcome.answer.text
    return "partial" if was_cut_off and any(each.in_view() for each in outcome.conversations) else "no_evidence"


def _lengths(outcome: ModeResult, retriever: Retriever, request: RunRequest, cited_urls: set[str]) -> dict[str, int]:
    """The length of each cited document that was meant to be read whole."""
    if outcome.answer.wants_summary and (request.has_documents or "://" in request.question):
        return {url: retriever.count_passages(url) for url in sorted(cited_urls)}
    reads = (read for conversation in outcome.conversations for read in conversation.effects(ReadInOrder))
    return {read.url: read.passages for read in reads if read.url in cited_urls}


def _gaps(
    outcome: ModeResult, question: str, retriever: Retriever, results: Sequence[ToolResult], cited_urls: set[str]
) -> list[Gap]:
    cites_evidence = bool(cited_urls)
    # A page that failed at first may have been read after all, so the page store has the last word on pages.
    gaps = [gap for result in results for gap in result.gaps if not retriever.pages.get(gap.target)]
    found_nothing = Gap(target=question, reason=NO_HITS)  # A task such as "Summarise this" is a poor query.
    if cites_evidence:  # It found its evidence elsewhere, so a search that failed is no reason to start again.
        gaps = [gap.model_copy(update={"setback": None}) for gap in gaps if gap != found_nothing]
    gaps += (
        *retriever.gaps(question, cited_urls, is_answered=cites_evidence and outcome.answer.answered),
        *outcome.gaps,
    )
    if not cites_evidence:
        named = {gap.target for gap in gaps}
        tried = (query.text for result in results for each in result.effects_of(Searched) for query in each.queries)
        gaps += [Gap(target=query, reason="searched; no answer found") for query in tried if query not in named]
    elif not outcome.answer.answered:
        gaps.append(Gap(target=question, reason="the answer leaves it open"))
    return [*gaps, *_left_undone(outcome, question)]


def _left_undone(outcome: ModeResult, question: str) -> Iterator[Gap]:
    if error := outcome.answer.judge_error:
        reason = f"some claims were not judged: {error}"
        yield Gap(target=question, reason=reason, setback="limit" if isinstance(error, BudgetSpent) else "model")
    if limit := outcome.limit:
        reason = f"the research was cut off by {limit.description}"
        yield Gap(target=question, reason=reason, setback="limit" if limit.is_budget else None)
