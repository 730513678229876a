"""Changes to a page's source that cost far less before parsing than they would in the tree."""

import re

# The look behind leaves alone a tag that is only mentioned, in a title or an attribute.
_SCRIPT = re.compile(
    rb"<script\b(?:(?<![^>\n]<script)|(?<=[>\s]\s<script))(?![^<>]*?(?:ld\+json|math/tex))"
    rb"(?:[^<]++|<(?!/(?i:script)))*+(?:</[^>]*+>)?"
)
_RENAMED = {
    # resiliparse skips these, and they hold the questions of many a FAQ.
    "<button": " <x-button",
    "</button": " </x-button",
    "<label": " <x-label",
    "</label": " </x-label",
    # It runs these into the text that follows.
    "</summary": "<hr></summary",
    "</legend": "<hr></legend",
    # The parser lets text spill out of these, which no browser shows.
    **{f"<{end}{name}": f"<{end}template" for name in ("noscript", "noembed", "noframes") for end in ("", "/")},
}
# The look ahead rejects most tags, which would each be tried against every name.
_TO_RENAME = re.compile(rf"<(?=/?+[blsnBLSN][aeouAEOU])(?ai:{'|'.join(tag[1:] for tag in _RENAMED)})(?=[\s>])")
_RENAMED_IN_SELECTOR = re.compile(r"(?<![^ >+~(,])(?:button|label)(?![\w-])", re.IGNORECASE)
_NOSCRIPT = re.compile(r"<(/?)noscript\b", re.IGNORECASE)


def without_scripts(data: bytes) -> bytes:
    """They are a third of a page's bytes. Any that stay are skipped later, so this only saves time and memory."""
    return _SCRIPT.sub(b"", data)


def prepare(markup: str) -> str:
    return _TO_RENAME.sub(lambda tag: _RENAMED[tag[0].lower()], markup.replace("\0", ""))


def prepared_selector(selector: str) -> str:
    """One that finds the same elements after `prepare` has renamed them."""
    return _RENAMED_IN_SELECTOR.sub(r"x-\g<0>", selector)


def with_noscript_shown(markup: str) -> str:
    return _NOSCRIPT.sub(r"<\1div", markup)
