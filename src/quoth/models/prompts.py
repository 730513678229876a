"""Prompts are template files in quoth/prompts. A missing variable is an error."""

from pathlib import Path

import jinja2

from quoth.evidence.display import sanitize

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent.parent / "prompts"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["sanitize"] = sanitize


def render(name: str, /, **variables: object) -> str:
    return _templates.get_template(f"{name}.jinja").render(variables).strip()
