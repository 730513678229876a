"""An evaluation's metrics as text."""

from collections.abc import Iterator, Mapping
from typing import Any

from quoth.evaluation.scores import Metrics, Proportion
from quoth.plural import count
from quoth.runs.result import Usage


def lines(metrics: Metrics) -> Iterator[str]:
    total, research = metrics.questions, metrics.research
    method = f"graded by {metrics.judge}" if metrics.judge else "by plain matching (the embedded model does not grade)"
    closeness = f"exact match {metrics.exact_match:.2f}, F1 {metrics.f1:.2f}"
    to_do = f"{count(metrics.unfinished, 'question')} unfinished. Run the same command again to go on."
    rows = {
        "Questions": f"{total:,}, with {', '.join(metrics.models) or 'no model'}",
        "Accuracy": f"{_percentage(metrics.accuracy)}, {method}",
        "Outcomes": _tally(metrics.outcomes),
        "Matching": f"{_percentage(metrics.matched)} hold the correct answer; {closeness}",
        "Claims": _claims(metrics),
        "Research": f"{_spending(research, total)} · {count(research.searches, 'search', 'searches')}",
        "Grading": metrics.judge and _spending(metrics.grading, total),
        "Time": f"median {metrics.median_seconds:.1f} s a question · {research.seconds:,.0f} s all added up",
        "Scores": metrics.scores,
        "To do": to_do if metrics.unfinished else None,
    }
    return (f"{name:<10} {text}" for name, text in rows.items() if text)


def _percentage(share: Proportion) -> str:
    return f"{share.share * 100:.1f} % (95 % interval {share.low * 100:.1f} to {share.high * 100:.1f})"


def _tally(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{number:,} {name.replace('_', ' ')}" for name, number in counts.items() if number)


def _claims(metrics: Metrics) -> str:
    if metrics.claims_supported is None:
        return "none"
    if "unchecked" in metrics.claims and "supported" not in metrics.claims:
        return f"{_tally(metrics.claims)}; only a judge can call a claim supported"
    return f"{metrics.claims_supported * 100:.1f} % supported ({_tally(metrics.claims)})"


def _spending(usage: Usage, questions: int) -> str:
    cost = "cost unknown" if usage.cost is None else f"${usage.cost:.4f} (${usage.cost / questions:.4f} a question)"
    return f"{cost} · {usage.input_tokens:,} + {usage.output_tokens:,} tokens"
