"""Facts about a result, and the lines of English that sum it up. What is translated is in `wording`."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from quoth.characters import one_line
from quoth.plural import count
from quoth.runs.request import UPLOADS_URL
from quoth.runs.result import CitedPassage, Claim, Result
from quoth.runs.spending import MonthUsage
from quoth.wording import ENGLISH, Wording

if TYPE_CHECKING:
    from quoth.report.presentation import Source

METERED = ("serper", "brave", "tavily", "openalex")
STRONGER_MODEL = "For full, checked answers, connect a model: run `quoth setup`, or set a key such as OPENAI_API_KEY."


def is_source(passage: CitedPassage) -> bool:
    """Whether it is from a page or a file, as a calculation or a tool's output is not."""
    return passage.kind in ("text", "snippet")


def source_facts(passage: CitedPassage) -> str:
    """Who wrote a source, when, and what kind it is."""
    return ", ".join(filter(None, (passage.author, passage.published, ENGLISH.kinds.get(passage.kind))))


def page_of(passage: CitedPassage) -> str:
    return ENGLISH.page.format(passage.page) if passage.page else ""


def inputs_of(source: "Source") -> str:
    inputs = "".join(f"[{each.number}]" for each in source.inputs if each.number)
    return f"{ENGLISH.based_on} {inputs or 'the question'}" if source.passage.kind == "calculation" else ""


def links(passage: CitedPassage) -> list[str]:
    """None for a calculation, a tool's output or an upload, which is nowhere else."""
    return [passage.link] if is_source(passage) and not passage.url.startswith(UPLOADS_URL) else []


def failed_claims(result: Result) -> list[Claim]:
    return [claim for claim in result.claims if claim.has_failed]


def caveat(result: Result, words: Wording = ENGLISH) -> str:
    """What stands above an answer that is not whole."""
    return one_line(" ".join(filter(None, (words.statuses.get(result.status), result.reason, result.error))))


def warning(result: Result) -> str:
    """The caveat for a terminal, where an error goes to standard error. Release 0.1.0 stored no reason."""
    is_needed = result.reason or result.status == "partial"
    return caveat(result.model_copy(update={"error": None})) if is_needed else ""


def file_lines(result: Result) -> list[str]:
    unchecked = result.unchecked_files
    return [f"{path} ({ENGLISH.unchecked_file})" if path in unchecked else path for path in result.files]


def verdict_line(result: Result) -> str:
    status = result.status.replace("_", " ")
    if not result.claims:
        return status
    verdicts = Counter(claim.verdict for claim in result.claims)
    tally = ", ".join(f"{number} {verdict}" for verdict, number in verdicts.items())
    return f"{status} · {count(len(result.claims), 'claim')}: {tally} · confidence {result.confidence}"


def usage_line(result: Result) -> str:
    usage = result.usage
    parts = (
        count(usage.model_calls, "model call"),
        f"{usage.input_tokens:,} + {usage.output_tokens:,} tokens",
        count(usage.searches, "search", "searches"),
        count(usage.pages, "page"),
        f"{usage.seconds:.1f} s",
        _cost(usage.cost),
        f"run {result.run}",
    )
    return " · ".join(parts)


def _cost(dollars: float | None) -> str:
    if dollars is None:
        return "cost unknown"
    return f"${dollars:.4f}" if dollars else "free"


def next_step(result: Result) -> str | None:
    return f"To go on: quoth resume {result.run}" if result.can_resume else None


def month_line(totals: Iterable[MonthUsage]) -> str | None:
    metered = [
        count(each.searches, f"{each.service} search", f"{each.service} searches")
        for each in totals
        if each.service in METERED
    ]
    return f"This month: {', '.join(metered)}" if metered else None


def is_by_small_model(result: Result) -> bool:
    """A larger embedded model has a judge, and so has supported claims."""
    is_judged = any(claim.verdict == "supported" for claim in result.claims)
    return bool(result.answer) and (result.model or "").startswith("local:") and not is_judged


def sources_to_list(result: Result, sources: Iterable["Source"]) -> list["Source"]:
    """Without their words where the answer is made of those, and a terminal would only print them twice."""
    if not (result.claims and is_by_small_model(result)):
        return list(sources)
    return [
        each.model_copy(update={"excerpts": tuple(one.model_copy(update={"blocks": ()}) for one in each.excerpts)})
        for each in sources
    ]
