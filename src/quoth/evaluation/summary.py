"""The figures of an evaluation, for people."""

from collections.abc import Iterator, Mapping
from typing import Any

from quoth.evaluation.scores import Figures, Share
from quoth.plural import count
from quoth.runs.result import Usage


def lines(figures: Figures) -> Iterator[str]:
    total, research = figures.questions, figures.research
    method = f"graded by {figures.judge}" if figures.judge else "by plain matching (the embedded model does not grade)"
    closeness = f"exact match {figures.exact_match:.2f}, F1 {figures.f1:.2f}"
    to_do = f"{count(figures.unfinished, 'question')} unfinished. Run the same command again to go on."
    rows = {
        "Questions": f"{total:,}, with {', '.join(figures.models) or 'no model'}",
        "Accuracy": f"{_share(figures.accuracy)}, {method}",
        "Outcomes": _tally(figures.outcomes),
        "Matching": f"{_share(figures.matched)} hold the correct answer; {closeness}",
        "Claims": _claims(figures),
        "Research": f"{_spending(research, total)} · {count(research.searches, 'search', 'searches')}",
        "Grading": figures.judge and _spending(figures.grading, total),
        "Time": f"median {figures.median_seconds:.1f} s a question · {research.seconds:,.0f} s all added up",
        "Scores": figures.scores,
        "To do": to_do if figures.unfinished else None,
    }
    return (f"{name:<10} {text}" for name, text in rows.items() if text)


def _share(share: Share) -> str:
    return f"{share.share * 100:.1f} % (95 % interval {share.low * 100:.1f} to {share.high * 100:.1f})"


def _tally(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{number:,} {name.replace('_', ' ')}" for name, number in counts.items() if number)


def _claims(figures: Figures) -> str:
    if figures.claims_supported is None:
        return "none"
    if "unchecked" in figures.claims and "supported" not in figures.claims:
        return f"{_tally(figures.claims)}; only a judge can call a claim supported"
    return f"{figures.claims_supported * 100:.1f} % supported ({_tally(figures.claims)})"


def _spending(usage: Usage, questions: int) -> str:
    cost = "cost unknown" if usage.cost is None else f"${usage.cost:.4f} (${usage.cost / questions:.4f} a question)"
    return f"{cost} · {usage.input_tokens:,} + {usage.output_tokens:,} tokens"
