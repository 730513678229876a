"""What an exported document says, whatever its format. All its text is free of control characters."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import unquote

from quoth.charts.svg import draw
from quoth.evidence.language import detect_language
from quoth.report import summary
from quoth.report.addresses import link_to, upload_name
from quoth.report.characters import harmless, one_line
from quoth.report.tree import Node, parse, walk
from quoth.report.wording import Wording, wording_for
from quoth.runs.modes import MODES
from quoth.runs.result import Chart, CitedPassage, Claim, Gap, Result

NO_BREAK = "\xa0"
LONG_TITLE = 140
LONG_ADDRESS = 110


@dataclass(frozen=True)
class Reference:
    id: int
    title: str
    link: str | None
    address: str
    """To be read, on paper too."""
    facts: str
    inputs: tuple[int, ...]
    text: str
    is_code: bool


@dataclass(frozen=True)
class Figure:
    title: str
    svg: str
    caption: tuple[Node, ...]


@dataclass(frozen=True)
class Report:
    language: str
    words: Wording
    title: str
    standing: str
    notices: tuple[str, ...]
    answer: tuple[Node, ...]
    figures: tuple[Figure, ...]
    findings: tuple[Node, ...]
    """The sections on conflicts, other failed claims and gaps."""
    references_heading: str
    references: tuple[Reference, ...]
    usage: str

    @property
    def is_right_to_left(self) -> bool:
        return self.language in ("ar", "he")

    @property
    def has_long_title(self) -> bool:
        return len(self.title) > LONG_TITLE


def report_of(result: Result) -> Report:
    language = detect_language(result.answer or result.question)
    words, known = wording_for(language), {passage.id for passage in result.passages}
    answer = parse(result.answer, result.claims)
    top = min((node.level for node in walk(answer) if node.kind == "heading"), default=2)
    return Report(
        language=language,
        words=words,
        title=upload_name(result.question) or one_line(result.question),
        standing=" · ".join(_standing(result, words)),
        notices=tuple(filter(None, _notices(result, words))),
        answer=_fitted(answer, known, demotion=2 - top),
        figures=tuple(_figure(chart, known, words) for chart in result.charts if chart.points),
        findings=_fitted(list(_findings(result, words)), known),
        references_heading=words.references if result.claims else words.closest,
        references=tuple(_reference(passage, known, words) for passage in result.passages),
        usage=one_line(" · ".join(filter(None, ("quoth", result.mode, result.model, summary.usage_line(result))))),
    )


def _standing(result: Result, words: Wording) -> Iterator[str]:
    if result.claims:
        yield words.holding.format(sum(claim.holds for claim in result.claims), len(result.claims))
        if unjudged := sum(claim.verdict == "unchecked" for claim in result.claims):
            yield words.unjudged.format(unjudged)
        yield words.confidence[result.confidence]


def _notices(result: Result, words: Wording) -> Iterator[str]:
    is_own = MODES[result.mode].answers_questions
    # A checked report is partial as soon as one claim fails, which the standing says better.
    if is_own or result.status != "partial":
        yield one_line(f"{words.statuses.get(result.status, '')} {result.error or ''}")
    if is_own and summary.is_by_small_model(result):
        yield words.embedded


def _fitted(nodes: Sequence[Node], known: Collection[int], demotion: int = 0) -> tuple[Node, ...]:
    """Headings go below the title, a citation keeps to its word, and one that leads nowhere is plain text."""
    fitted = []
    for node, following in zip_longest(nodes, nodes[1:]):
        if node.kind == "cite" and node.passage not in known:
            node = _text(f"[{node.passage}]")
        elif node.text.endswith(" ") and node.kind == "text" and following and following.kind == "cite":
            node = Node(kind="text", text=node.text.rstrip(" ") + NO_BREAK)
        elif node.children or node.level:
            level = node.level and min(node.level + demotion, 6)
            node = node.model_copy(update={"children": _fitted(node.children, known, demotion), "level": level})
        fitted.append(node)
    return tuple(fitted)


def _findings(result: Result, words: Wording) -> Iterator[Node]:
    failed = summary.failed_claims(result)
    sections = {
        words.conflicts: [_failure(claim, words) for claim in failed if claim.verdict == "contradicted"],
        words.failed: [_failure(claim, words) for claim in failed if claim.verdict != "contradicted"],
        words.gaps: [_gap(gap, words) for gap in result.gaps],
    }
    for heading, lines in sections.items():
        if lines:
            items = (Node(kind="item", children=(Node(kind="paragraph", children=line),)) for line in lines)
            yield Node(kind="heading", level=2, children=(_text(heading),))
            yield Node(kind="list", children=tuple(items))


def _failure(claim: Claim, words: Wording) -> tuple[Node, ...]:
    reason = words.colon.join(filter(None, (words.verdicts.get(claim.verdict), one_line(claim.reason))))
    mark = Node(kind="mark", verdict=claim.verdict)
    return _text(f"{one_line(claim.text)} "), *_cites(claim.passages), Node(kind="break"), mark, _text(f" {reason}")


def _gap(gap: Gap, words: Wording) -> tuple[Node, ...]:
    return (_text(f"{upload_name(gap.target) or one_line(gap.target)}{words.colon}{one_line(gap.reason)}"),)


def _figure(chart: Chart, known: Collection[int], words: Wording) -> Figure:
    caption = [_text(f"{one_line(chart.title)} "), *_cites(point.passage for point in chart.points)]
    if chart.left_out:
        caption += Node(kind="break"), _text(words.left_out.format(chart.left_out))
    # The caption says what was left out, in the document's language.
    return Figure(one_line(chart.title), draw(chart.model_copy(update={"left_out": 0})), _fitted(caption, known))


def _reference(passage: CitedPassage, known: Collection[int], words: Wording) -> Reference:
    attached = upload_name(passage.url)
    is_source = summary.is_source(passage)
    address = one_line(unquote(passage.url)) if is_source and attached is None else ""
    facts = (
        attached and words.attached.format(attached),
        passage.author,
        passage.published,
        passage.page and words.page.format(passage.page),
        words.kinds.get(passage.kind),
        is_source and words.read.format(passage.read_at[:10]),
    )
    return Reference(
        id=passage.id,
        title=one_line(passage.title) or attached or address,
        link=link_to(passage),
        address=address if len(address) <= LONG_ADDRESS else address[:LONG_ADDRESS] + "…",
        facts=one_line(" · ".join(str(fact) for fact in facts if fact)),
        inputs=tuple(each for each in passage.inputs if each in known),
        text=harmless("\n".join(passage.text.splitlines())),
        is_code=passage.kind == "calculation",
    )


def _cites(ids: Iterable[int]) -> list[Node]:
    return [Node(kind="cite", passage=each) for each in dict.fromkeys(ids)]


def _text(text: str) -> Node:
    return Node(kind="text", text=text)
