"""What an exported document says, whatever its format. All its text is free of control characters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import unquote

from quoth.answer.exported import SIGNATURE
from quoth.answer.nodes import Node, text_node, walk
from quoth.characters import one_line
from quoth.charts.svg import draw
from quoth.evidence.language import detect_language
from quoth.report import summary
from quoth.report.addresses import link_to, upload_name
from quoth.report.excerpts import Excerpt
from quoth.report.presentation import Presentation, ShownRevision, Source, present
from quoth.runs.modes import MODES
from quoth.runs.result import Chart, CitedPassage, Claim, Gap, Result
from quoth.wording import Wording, wording_for

NO_BREAK = "\xa0"
LONG_TITLE = 140
LONG_ADDRESS = 110


@dataclass(frozen=True)
class Quotation:
    passage: int
    place: str
    """Its page, if it has one."""
    link: str | None
    blocks: tuple[Node, ...]


@dataclass(frozen=True)
class Reference:
    number: int
    title: str
    link: str | None
    address: str
    """To be read, on paper too."""
    facts: str
    inputs: tuple[Node, ...]
    quotations: tuple[Quotation, ...]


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
    """The sections on conflicts, other failed claims, corrections and gaps."""
    references_heading: str
    legend: str
    """Under that heading. Without it `verify` can lose the heading, and take the quotations for claims."""
    references: tuple[Reference, ...]
    opened: tuple[tuple[Quotation, ...], ...]
    """What each citation opens, by the node's `excerpt`."""
    usage: str

    @property
    def is_right_to_left(self) -> bool:
        return self.language in ("ar", "fa", "he", "ur")

    @property
    def has_long_title(self) -> bool:
        return len(self.title) > LONG_TITLE


def report_of(result: Result) -> Report:
    language = detect_language(result.answer or result.question)
    words, shown = wording_for(language), present(result)
    passages = {passage.id: passage for passage in result.passages}
    top = min((node.level for node in walk(shown.blocks) if node.kind == "heading"), default=2)
    charts = [each for each in zip(result.charts, shown.chart_citations, strict=True) if each[0].points]
    return Report(
        language=language,
        words=words,
        title=upload_name(result.question) or one_line(result.question),
        standing=" · ".join(_standing(result, words)),
        notices=tuple(filter(None, _notices(result, words))),
        answer=_fitted(shown.blocks, demotion=2 - top),
        figures=tuple(_figure(number, *chart, words) for number, chart in enumerate(charts, 1)),
        findings=_fitted(list(_findings(result, shown, words))),
        references_heading=words.references if result.claims else words.closest,
        legend=words.legend if result.claims and shown.sources else "",
        references=tuple(_reference(source, passages, words) for source in shown.sources),
        opened=tuple(_quotations(excerpts, passages, words) for excerpts in shown.excerpts),
        usage=one_line(" · ".join(filter(None, (SIGNATURE, result.mode, result.model, summary.usage_line(result))))),
    )


def _standing(result: Result, words: Wording) -> Iterator[str]:
    if result.claims:
        verdicts = [claim.verdict for claim in result.claims]
        yield SIGNATURE
        yield words.supported.format(verdicts.count("supported"), len(verdicts) - verdicts.count("advice"))
        for verdict in ("inference", "advice", "unchecked"):
            if number := verdicts.count(verdict):
                yield words.tallies[verdict].format(number)
        yield words.confidence[result.confidence]


def _notices(result: Result, words: Wording) -> Iterator[str]:
    yield summary.caveat(result, words)
    if MODES[result.mode].answers_questions and summary.is_by_small_model(result):
        yield words.embedded


def _fitted(nodes: Sequence[Node], demotion: int = 0) -> tuple[Node, ...]:
    """Headings go below the title, and a citation keeps to its word."""
    fitted = []
    for node, following in zip_longest(nodes, nodes[1:]):
        if node.text.endswith(" ") and node.kind == "text" and following and following.kind == "cite":
            node = text_node(node.text.rstrip(" ") + NO_BREAK)
        elif node.children or node.level:
            node = node.changed(
                children=_fitted(node.children, demotion), level=node.level and min(node.level + demotion, 6)
            )
        fitted.append(node)
    return tuple(fitted)


def _findings(result: Result, shown: Presentation, words: Wording) -> Iterator[Node]:
    failed = [
        (each.verdict, _failure(each, shown.claim_citations[each.id], words)) for each in summary.failed_claims(result)
    ]
    sections = {
        words.conflicts: [line for verdict, line in failed if verdict == "contradicted"],
        words.failed: [line for verdict, line in failed if verdict != "contradicted"],
        words.revisions: list(map(_revision, shown.revisions)),
        words.gaps: [_gap(gap, words) for gap in result.gaps],
    }
    for heading, lines in sections.items():
        if lines:
            items = (Node(kind="item", children=(Node(kind="paragraph", children=line),)) for line in lines)
            yield Node(kind="heading", level=2, children=(text_node(heading),))
            yield Node(kind="list", children=tuple(items))


def _failure(claim: Claim, citations: Sequence[Node], words: Wording) -> tuple[Node, ...]:
    reason = words.colon.join(filter(None, (words.verdicts.get(claim.verdict), one_line(claim.reason))))
    mark = Node(kind="mark", verdict=claim.verdict)
    return text_node(f"{one_line(claim.text)} "), *citations, Node(kind="break"), mark, text_node(f" {reason}")


def _revision(revision: ShownRevision) -> tuple[Node, ...]:
    old = Node(kind="strike", children=revision.old)
    return old, text_node(" → "), *revision.new, Node(kind="break"), text_node(revision.reason)


def _gap(gap: Gap, words: Wording) -> tuple[Node, ...]:
    return (text_node(f"{upload_name(gap.target) or one_line(gap.target)}{words.colon}{one_line(gap.reason)}"),)


def _figure(number: int, chart: Chart, citations: Sequence[Node], words: Wording) -> Figure:
    caption = [text_node(f"{words.chart.format(number)}{one_line(chart.title)} "), *citations]
    if chart.left_out:
        caption += Node(kind="break"), text_node(words.left_out.format(chart.left_out))
    # The caption says what was left out, in the document's language.
    return Figure(one_line(chart.title), draw(chart.model_copy(update={"left_out": 0})), _fitted(caption))


def _reference(source: Source, passages: Mapping[int, CitedPassage], words: Wording) -> Reference:
    passage = source.passage
    attached, is_source = upload_name(passage.url), summary.is_source(passage)
    address = one_line(unquote(passage.url)) if is_source and attached is None else ""
    facts = (
        attached and words.attached.format(attached),
        passage.author,
        passage.published,
        words.kinds.get(passage.kind),
        is_source and words.read.format(passage.read_at[:10]),
    )
    return Reference(
        number=source.number,
        title=one_line(passage.title) or attached or address,
        link=link_to(passage),
        address=address if len(address) <= LONG_ADDRESS else address[:LONG_ADDRESS] + "…",
        facts=one_line(" · ".join(str(fact) for fact in facts if fact)),
        inputs=source.inputs,
        quotations=_quotations(source.excerpts, passages, words),
    )


def _quotations(
    excerpts: Sequence[Excerpt], passages: Mapping[int, CitedPassage], words: Wording
) -> tuple[Quotation, ...]:
    cited = ((passages[each.passage], each.blocks) for each in excerpts)
    return tuple(
        Quotation(passage.id, words.page.format(passage.page) if passage.page else "", link_to(passage), blocks)
        for passage, blocks in cited
    )
