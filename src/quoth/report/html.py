"""A result as one HTML file that needs no script and fetches nothing."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from quoth.answer.marks import verdict_mark
from quoth.characters import one_line
from quoth.report.document import report_of
from quoth.runs.result import FAILING_VERDICTS, Result

_TEMPLATES = files("quoth.report") / "templates"


def write(result: Result) -> bytes:
    report, style = report_of(result), (_TEMPLATES / "report.css").read_text("utf-8")
    page = _template().render(
        report=report,
        references={reference.number: reference for reference in report.references},
        reasons={claim.id: one_line(claim.reason) for claim in result.claims},
        mark=verdict_mark,
        failing=FAILING_VERDICTS,
        style=style,
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
    )
    return page.encode()


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda text: b64encode(text.encode()).decode()
    return environment.from_string((_TEMPLATES / "report.html").read_text("utf-8"))
