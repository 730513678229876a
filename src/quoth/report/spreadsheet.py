"""CSV that is safe to open in a spreadsheet, and a result's claims and passages in that form."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

from quoth.answer.marks import verdict_mark
from quoth.characters import harmless
from quoth.report.addresses import link_to, upload_name
from quoth.runs.result import CitedPassage, Result

EXCEL_CELL_LENGTH = 32_000
COLUMNS = (
    "claim_number", "claim", "mark", "verdict", "reason", "passage_id", "passage", "kind", "title", "author",
    "published", "page", "url", "link", "read_at", "support",
)  # fmt: skip

Row = Mapping[str, object]


def write(result: Result) -> bytes:
    return as_csv(COLUMNS, _rows(result))


def as_csv(columns: Sequence[str], rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _inert(cell) if isinstance(cell, str) else cell for name, cell in row.items()})
    # Without the byte-order mark, Excel takes the file for the system's code page.
    return text.getvalue().encode("utf-8-sig")


def _rows(result: Result) -> Iterator[Row]:
    """One for each claim and passage that it cites, and one for a claim or a passage that stands alone."""
    passages = {passage.id: _passage(passage) for passage in result.passages}
    for claim in result.claims:
        mark = "" if claim.verdict in ("supported", "unchecked") else verdict_mark(claim.verdict)
        said = {"claim_number": claim.id, "claim": claim.text, "mark": mark}
        for cited in [passages.get(each, {"passage_id": each}) for each in claim.passages] or [{}]:
            support = " … ".join(each.quote for each in claim.support if each.passage == cited.get("passage_id"))
            yield {**said, "verdict": claim.verdict, "reason": claim.reason, "support": support, **cited}
    used = {each for claim in result.claims for each in claim.passages}
    yield from (row for passage_id, row in passages.items() if passage_id not in used)


def _passage(passage: CitedPassage) -> Row:
    return passage.model_dump(include=set(COLUMNS)) | {
        "passage_id": passage.id,
        "passage": passage.text,
        "url": upload_name(passage.url) or passage.url,
        "link": link_to(passage),
    }


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = harmless(text)
    text = text if len(text) <= EXCEL_CELL_LENGTH else text[:EXCEL_CELL_LENGTH] + "…"
    return f"'{text}" if text.startswith("\t") or text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
