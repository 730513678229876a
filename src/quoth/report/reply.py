"""A result as one chat message. Chat clients know no footnotes, so its marks are plain, above a list."""

from quoth.evidence.markdown import escape
from quoth.report.document import report_of
from quoth.report.markdown import as_text, entry_of
from quoth.runs.result import Result

PLAIN = "[{}]"
SOURCES_RULE = "\n\n---\n\n"
"""Between the answer and all that is about it."""


def as_reply(result: Result) -> str:
    report = report_of(result)
    standing = " · ".join(filter(None, (report.standing, f"run {result.run}")))
    about = [
        f"*{escape(standing)}*",
        as_text(report.findings, PLAIN),
        f"## {report.references_heading}" if report.references else "",
        *(f"[{each.number}] {entry_of(each, report.words.based_on, PLAIN)}" for each in report.references),
    ]
    opening = [*(f"> {escape(notice)}" for notice in report.notices), as_text(report.answer, PLAIN)]
    return "\n\n".join(opening) + SOURCES_RULE + "\n\n".join(filter(None, about))
