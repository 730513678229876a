"""Where sentences end."""

import re

_END = re.compile(
    r"""(?P<stop> [。！？؟।]+[”’」』）*_]* | [.!?…]{1,4}["”’»)*_]{0,4} (?=\s|\[\d|$) )
        (?:[ ]?\[\d+\])*  # Citation marks after the full stop belong to the sentence before.
        \s*""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Rev|Lt|Col|Capt|No|Nr|Fig|Vol|Art|Sec|vs|v|al|approx|ca|"
    r"cf|pp?|Inc|Ltd|Corp|Co|bzw|inkl|exkl|zzgl|gem|evtl|ggf|vgl|Mio|Mrd|Tsd|Jan|Feb|Aug|Sept?|O[ck]t|Nov|De[cz]|[A-ZА-Яzud])|\w\.[a-z])\.$"
)
# These can also end a sentence, but not before a number.
_BEFORE_NUMBER = re.compile(
    r"\b(?:abs|art|gem|max|min|mind|lt|rd|zzgl|ziff|para|ch|est|no|nos|ref|tel|sec)\.$", re.IGNORECASE
)
_GERMAN_ORDINAL = re.compile(r"\b(?:[AaIi]m|[Vv]om|[Zz]um|[Dd](?:e[rnms]|ie|as)|[Bb]is|[Aa]b) \d\d?\.$")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space between them."""
    spans = []
    start = len(text) - len(text.lstrip())
    for end in _END.finditer(text):
        if _continues(text, end):
            continue
        spans.append((start, end.start() + len(end[0].rstrip())))
        start = end.end()
    if text[start:].strip():
        spans.append((start, len(text.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [line[start:end] for line in text.splitlines() for start, end in sentence_spans(line)]


def _continues(text: str, end: re.Match[str]) -> bool:
    at = end.start()
    if not end["stop"][0].isascii() or ("[" in end[0] and not text.endswith("et al", 0, at)):
        return False
    return bool(
        text[end.end() : end.end() + 1].islower()
        or _ABBREVIATION.search(text, max(0, at - 8), end.end("stop"))
        or (
            re.match(r"[\d§$€£]", text[end.end() : end.end() + 1])
            and _BEFORE_NUMBER.search(text, max(0, at - 8), at + 1)
        )
        or _GERMAN_ORDINAL.search(text, max(0, at - 8), at + 1)
    )
