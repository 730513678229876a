"""A result's sources as BibTeX, each with a note on the failed claims that cite it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from quoth.answer.marks import verdict_mark
from quoth.characters import one_line
from quoth.report import summary
from quoth.report.addresses import safe_link, upload_name
from quoth.runs.result import CitedPassage, Claim, Result

# BibTeX counts even an escaped brace, so braces go by name.
_BY_NAME = {
    "\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum", "<": "less",
    ">": "greater", "|": "bar",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {char: rf"\text{name}{{}}" for char, name in _BY_NAME.items()} | {char: f"\\{char}" for char in "#$%&_"}
)


def write(result: Result) -> bytes:
    failed = summary.failed_claims(result)
    comments = [
        result.question,
        *filter(None, [summary.caveat(result)]),
        f"{summary.verdict_line(result)} · quoth run {result.run}",
        *(f"{verdict_mark(claim.verdict)} {claim.text} ({claim.reason})" for claim in failed),
    ]
    # Even in a comment, an @ opens an entry.
    header = "\n".join(f"% {one_line(line).replace('@', '(at)')}" for line in comments)
    return ("\n\n".join([header, *_entries(result.passages, failed)]) + "\n").encode()


def _entries(passages: Sequence[CitedPassage], failed: Sequence[Claim]) -> Iterator[str]:
    urls = {passage.id: passage.url for passage in passages}
    doubts: defaultdict[str | None, list[Claim]] = defaultdict(list)
    for claim in failed:
        for url in {urls.get(each) for each in claim.passages}:
            doubts[url].append(claim)
    seen: Counter[str] = Counter()
    for url, source in {each.url: each for each in passages if summary.is_source(each)}.items():
        stem = _key(source)
        seen[stem] += 1
        fields = "".join(f"  {name} = {{{value}}},\n" for name, value in _fields(source, doubts[url]).items() if value)
        key = f"{stem}-{seen[stem]}" if seen[stem] > 1 else stem
        yield f"@misc{{{key},\n{fields}}}"


def _fields(source: CitedPassage, doubts: Sequence[Claim]) -> dict[str, str]:
    attached = upload_name(source.url)
    # Inner braces keep a title's capitals, and keep a name from being taken apart.
    return {
        "title": f"{{{_latex(source.title or attached or source.url)}}}",
        "author": f"{{{_latex(source.author)}}}" if source.author else "",
        "year": _year(source),
        "date": _latex(source.published or ""),
        "howpublished": _latex(
            f"Attached file {attached}" if attached else "" if safe_link(source.url) else source.url
        ),
        "url": quote(safe_link(source.url) or "", safe="%/:?#&=~@+,;!*[]"),
        "urldate": _latex(source.read_at[:10]),
        # pdfLaTeX has no ⚠.
        "note": _latex(" ".join(f"[! {each.verdict}] Cited for: {each.text} ({each.reason})" for each in doubts)),
    }


def _key(source: CitedPassage) -> str:
    name, topic = _first_word(source.author or ""), _first_word(source.title)
    return f"{name}{_year(source)}{topic}" if name else f"{topic or 'source'}{_year(source)}"


def _first_word(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return word[0] if (word := re.search(r"\b(?!the\b)[a-z]{3,20}", plain)) else ""


def _year(source: CitedPassage) -> str:
    return year[0] if (year := re.search("[0-9]{4}", source.published or "")) else ""


def _latex(text: str) -> str:
    return one_line(text).translate(_ESCAPES)
