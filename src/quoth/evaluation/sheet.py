"""scores.csv: a row for each question."""

from collections.abc import Sequence
from pathlib import Path

from quoth.errors import StorageError
from quoth.evaluation.scores import Score
from quoth.report.spreadsheet import as_csv


def write_scores(path: Path, scores: Sequence[Score], reports: Sequence[str]) -> None:
    rows = [_row(score) | {"report": report} for score, report in zip(scores, reports, strict=True)]
    try:
        path.write_bytes(as_csv(list(rows[0]), rows))
    except OSError as error:
        raise StorageError(f"Cannot write {path} ({error.strerror}). Close it if it is open, and try again.") from None


def _row(score: Score) -> dict[str, object]:
    result, grade = score.result, score.grade
    setbacks = "; ".join(each.reason for each in result.gaps if each.setback)
    return {
        "number": score.question.number,
        "question": score.question.text,
        "correct_answer": "\n".join(score.question.gold),
        "answer": " ".join(score.sentences),
        "outcome": score.outcome,
        "reason": grade.reason if grade else result.error or setbacks,
        "matched": int(score.match.contains_gold),
        "exact_match": int(score.match.exact),
        "f1": round(score.match.f1, 3),
        "status": result.status,
        "confidence": result.confidence,
        "claims": len(result.claims),
        "claims_supported": sum(claim.verdict == "supported" for claim in result.claims),
        **result.usage.model_dump(include={"input_tokens", "output_tokens", "searches", "seconds", "cost"}),
        "grading_cost": grade.usage.cost if grade else 0,
        "run": result.run,
    }
