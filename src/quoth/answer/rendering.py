"""A tree as Markdown, which parses to the same tree."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import cast

from quoth.answer.inline import Piece, flattened, merged, pieces_of, without_edges
from quoth.answer.marks import LOOSE_CITATION, VERDICT_MARK, verdict_mark
from quoth.answer.nodes import Node
from quoth.runs.result import Verdict

_DELIMITERS = {"strong": "**", "em": "*", "strike": "~~"}
_RULES = {None: "---", "left": ":--", "center": ":-:", "right": "--:"}
_LINE_OPENING = re.compile(
    r"""^(?: \d{1,9}(?=[.)](?:\s|$))                     # a numbered item
           | \[(?:\^?\d+|(?:⚠\ )?[a-z]+)\](?=:)          # a citation or a mark as a link's definition
           | (?= (?:[-+*]|\#{1,6})(?:\s|$) | > | ~~~ | :\s
               | [*\s]+$ | [_\s]+$ | [-=|:\s]+$ ) )      # a rule, or the line under a title or a table's head
    """,
    re.VERBOSE,
)
# People read the Markdown as it is, so only what some viewer would take for markup is escaped.
_MARKUP = re.compile(
    r"""  ` | \\(?![^\W_]|[ ]\S) | &(?=\#?\w+;)
        | <(?=[A-Za-z/!?]|[^\s<>]*@)
        | (?<=\])\( | \^(?=\[) | \[(?=\^) | \A\[(?=(?:[^\]\\]|\\.)*\]:)  # links and notes
    """,
    re.VERBOSE | re.DOTALL,
)
_PAIRED = re.compile(r"(?<! )\*|\*(?! )"), re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKE = re.compile(f"{LOOSE_CITATION.pattern}|{VERDICT_MARK.pattern}")


def render(blocks: Iterable[Node], cite: str = "[{}]") -> str:
    """`cite` is the form of a citation."""
    return "\n\n".join(_block(block, cite) for block in blocks)


def render_line(nodes: Iterable[Node], cite: str = "[{}]") -> str:
    pieces = flattened(nodes)
    if any(piece.styles for piece in pieces) and _unstyled(_read_back(pieces)) != _unstyled(pieces):
        pieces = _plain(pieces)
    return _written(pieces, cite)


def writable(pieces: list[Piece]) -> list[Piece]:
    """Markdown cannot say every emphasis, such as one that opens inside a word and before a quotation mark."""
    return _plain(pieces) if any(piece.styles for piece in pieces) and _read_back(pieces) != pieces else pieces


def paragraph(text: str) -> str:
    """Escaped text, with its line breaks kept and no line that opens like a list, a heading or a definition."""
    return "  \n".join(_LINE_OPENING.sub(r"\g<0>\\", line.strip()) for line in text.split("\n") if line.strip())


def title(text: str) -> str:
    return re.sub(r"(?<!\S)(?=#+$)", r"\\", text.replace("\n", " ").strip())


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _block(node: Node, cite: str) -> str:
    match node.kind:
        case "heading":
            return f"{'#' * node.level} {title(render_line(node.children, cite))}"
        case "list":
            return "\n".join(
                _item("- " if node.start is None else f"{number}. ", item.children, cite)
                for number, item in enumerate(node.children, node.start or 0)
            )
        case "quote":
            return quoted(render(node.children, cite))
        case "code_block":
            fence = _ticks(node.text, 3)
            return f"{fence}{node.language}\n{node.text}\n{fence}\n{render_line(node.children, cite).strip()}".rstrip()
        case "rule":
            return "***"
        case "table":
            head, *rows = ([_cell(cell, cite) for cell in row.children] for row in node.children)
            rule = f"|{'|'.join(_RULES[cell.align] for cell in node.children[0].children)}|"
            first, *others = (f"| {' | '.join(cells)} |" for cells in (head, *rows))
            return "\n".join([first, rule, *others])
        case _:
            return paragraph(render_line(node.children, cite))


def _item(marker: str, blocks: Sequence[Node], cite: str) -> str:
    is_tight = [(each.kind, each.start or 1) for each in blocks] == [("paragraph", 1), ("list", 1)]
    is_tight = is_tight and blocks[1].start != 0
    text = ("\n" if is_tight else "\n\n").join(_block(block, cite) for block in blocks)
    return marker + re.sub(r"\n(?=[^\n])", "\n" + " " * len(marker), text)


def _cell(cell: Node, cite: str) -> str:
    return render_line(cell.children, cite).replace("|", "\\|").strip()


def _written(pieces: Sequence[Piece], cite: str) -> str:
    """Whether a character needs escaping depends on its neighbours, which may be markup."""
    parts = [(piece.kind == "text", _leaf(piece, cite)) for piece in merged(_delimited(pieces))]
    line = "".join(text for _, text in parts)
    places = {found.start() for found in _MARKUP.finditer(line)}
    places |= {edge for found in _LOOK_ALIKE.finditer(line) for edge in (found.start(), found.end() - 1)}
    for sign in _PAIRED:
        if len(signs := [found.start() for found in sign.finditer(line)]) > 1:
            places.update(signs)
    if line.count("~") > 1 and re.search(r"\S~", line):  # Some viewers strike between single tildes too.
        places |= {found.start() for found in re.finditer("~", line)}
    is_text = b"".join(bytes([flag]) * len(text) for flag, text in parts)
    cuts = [0, *sorted(place for place in places if is_text[place] and line[place].isascii()), len(line)]
    return "\\".join(line[start:end] for start, end in pairwise(cuts))


def _delimited(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """With signs in place of styles. The style that lasts longest is outermost."""
    start = 0
    while start < len(pieces):
        if not (ends := {style: _end_of(style, pieces, start) for style in pieces[start].styles}):
            yield pieces[start]
            start += 1
            continue
        outer = max(ends, key=ends.__getitem__)
        before, core, after = without_edges(
            [replace(each, styles=tuple(s for s in each.styles if s != outer)) for each in pieces[start : ends[outer]]]
        )
        sign = [Piece("sign", _DELIMITERS[outer])] if core else []
        yield from (*_delimited(before), *sign, *_delimited(core), *sign, *_delimited(after))
        start = ends[outer]


def _end_of(style: str, pieces: Sequence[Piece], start: int) -> int:
    return next((place for place in range(start, len(pieces)) if style not in pieces[place].styles), len(pieces))


def _leaf(piece: Piece, cite: str) -> str:
    match piece.kind:
        case "code":
            code = piece.text
            ticks, gap = _ticks(code, 1), " " * ("`" in code or (code != code.strip() != ""))
            return f"{ticks}{gap}{code}{gap}{ticks}"
        case "cite":
            return cite.format(piece.text)
        case "mark":
            return verdict_mark(cast(Verdict, piece.text))
        case "break":
            return "\n"
        case _:
            return piece.text


def _read_back(pieces: Sequence[Piece]) -> list[Piece]:
    from quoth.answer.dialect import inline_tokens

    return pieces_of(inline_tokens(_written(pieces, "[{}]").replace("\n", "  \n")))


def _unstyled(pieces: Iterable[Piece]) -> str:
    return "".join("".join(piece.text.split()) for piece in pieces)


def _plain(pieces: Iterable[Piece]) -> list[Piece]:
    """Struck words keep their tildes as text, or they would seem to stand."""
    plain: list[Piece] = []
    for is_struck, run in groupby(pieces, lambda piece: "strike" in piece.styles):
        tildes = [Piece("text", "~~")] if is_struck else []
        plain += *tildes, *(replace(piece, styles=()) for piece in run), *tildes
    return merged(plain)


def _ticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])
