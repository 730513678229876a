"""Quotations, which must be word for word."""

import re

from quoth.answer.statements import Statement
from quoth.evidence.terms import UNSPACED, words

_QUOTATION = re.compile(
    r'“([^”]+)”|(?<![A-Za-z0-9])"([^"]+)"|«([^»]+)»|「([^」]+)」|„([^“”]+)[“”]|(?<!\w)[‘\']((?:[^‘’\']|(?<=\w)[’\'](?=\w)){12,})[’\'](?!\w)'
)
_OMISSION = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def is_verbatim(quotation: str, text: str) -> bool:
    """Case, punctuation and marked omissions aside."""
    pieces = [spelt for piece in _OMISSION.split(quotation) if (spelt := _wording(piece)).strip()]
    source, place = _wording(text), 0
    for piece in pieces:
        place = source.find(piece, place)
        if place < 0:
            return False
        place += len(piece) - 1
    return bool(pieces)


def is_translated_name(quotation: str, text: str) -> bool:
    """Chinese puts names in quotation marks, and a translated one cannot be the source's words."""
    return bool(re.fullmatch(f"[{UNSPACED}]{{1,12}}", quotation)) and not re.search(f"[{UNSPACED}]", text)


def _wording(text: str) -> str:
    return f" {' '.join(words(re.sub(f'[{UNSPACED}]', lambda character: f' {character[0]} ', text)))} "


def quotations_in(statement: Statement) -> list[str]:
    if statement.kind == "code":
        return []
    prose = re.sub(r"`[^`]*`", lambda code: code[0].replace('"', " ").replace("'", " "), statement.words)
    quoted = [match[match.lastindex or 0] for match in _QUOTATION.finditer(prose)]
    if statement.kind == "quotation" and not _QUOTATION.match(prose):
        return [statement.words]
    return [each for each in quoted if not _is_name(each)]


def _is_name(quoted: str) -> bool:
    """Quotation marks also go round a term or the title of a work. Those are left to the judge."""
    if len(_wording(quoted).split()) <= (4 if re.match(f"[{UNSPACED}]", quoted) else 1):
        return True
    long_words = re.findall(r"[^\W\d]{4,}", quoted)
    return bool(long_words) and all(word[0].isupper() for word in long_words)
