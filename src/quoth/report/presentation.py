"""An answer as readers see it, in the terminal, the web app and every export.

In the result a citation is a passage's id. Readers get one number for each source, from 1 in the order of the text,
and each citation opens the support of its own claim.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from quoth.answer.matching import match_claims
from quoth.answer.nodes import Node, cite_nodes, text_node, transformed, walk
from quoth.answer.parsing import parse, parse_line
from quoth.answer.rendering import render
from quoth.answer.statements import Statement, statements
from quoth.characters import one_line
from quoth.report.excerpts import Excerpt, excerpt_of
from quoth.runs.result import CitedPassage, Claim, Record, Result, Revision, Support


class Source(Record):
    number: int
    passage: CitedPassage
    """The first that is cited, for the title and the address."""
    excerpts: tuple[Excerpt, ...]
    """All that the answer rests on in it."""
    inputs: tuple[Node, ...]
    """For a calculation, citations of what its figures came from."""


class ShownRevision(Record):
    old: tuple[Node, ...]
    new: tuple[Node, ...]
    reason: str


class Presentation(Record):
    blocks: tuple[Node, ...]
    claim_citations: dict[int, tuple[Node, ...]]
    """For listing a claim apart from the text, by its id."""
    chart_citations: tuple[tuple[Node, ...], ...]
    revisions: tuple[ShownRevision, ...]
    sources: tuple[Source, ...]
    excerpts: tuple[tuple[Excerpt, ...], ...]
    """What each citation opens, by the node's `excerpt`."""


def present(result: Result) -> Presentation:
    return _Presenter(result).presentation()


def as_markdown(blocks: Iterable[Node], cite: str = "[{}]") -> str:
    """Presented blocks, with the readers' numbers, and what is marked in bold."""
    numbered = transformed(blocks, "cite", lambda node: [node.changed(passage=node.number)])
    return render(transformed(numbered, "highlight", lambda node: [node.changed(kind="strong")]), cite)


class _Presenter:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._passages = {each.id: each for each in result.passages}
        self._numbers = dict(result.source_numbers)
        self._excerpts: dict[tuple[Excerpt, ...], int] = {}
        self._shown: defaultdict[int, dict[Support, bool]] = defaultdict(dict)
        """By passage, the support that citations open, and whether it is marked."""
        self._places = count()
        tree = parse(result.answer)
        self._said = statements(tree)
        self._claims = match_claims(self._said, result.claims)
        self._statement_of = {claim.id: self._said[place] for place, claim in self._claims.items()}
        self._blocks = self._nodes(tree, ())

    def presentation(self) -> Presentation:
        result = self._result
        charts = tuple(
            self._cite_for(
                (point.passage, f"{point.label} {point.series} {point.value:.12g}") for point in chart.points
            )
            for chart in result.charts
        )
        failed = {each.id: self._citations(each.passages, [each]) for each in result.claims if each.has_failed}
        revisions = tuple(map(self._revision, result.revisions))
        for claim in result.claims:  # Support that no citation in the text opens, as in a source beside the cited one.
            self._citations((each.passage for each in claim.support), [claim])
        if not result.claims:
            for passage in self._passages:
                self._citations([passage], [])
        inputs = {
            each.url: self._cite_for((source, each.text) for source in each.inputs)
            for each in result.passages
            if each.inputs and each.id in self._shown
        }
        return Presentation(
            blocks=self._blocks, claim_citations=failed, chart_citations=charts, revisions=revisions,
            sources=self._sources(inputs), excerpts=tuple(self._excerpts),
        )  # fmt: skip

    def _cite_for(self, uses: Iterable[tuple[int, str]]) -> tuple[Node, ...]:
        """For what rests on a passage and is no claim: a chart's value, or a calculation."""
        claims = [Claim(text=text, passages=(passage,), verdict="supported") for passage, text in uses]
        return self._citations((claim.passages[0] for claim in claims), claims)

    def _revision(self, revision: Revision) -> ShownRevision:
        def shown(text: str) -> tuple[Node, ...]:
            """A passage that only the old words cited is not in the result."""
            return transformed(parse_line(text), "cite", lambda cite: self._number_only(cite.passage))

        return ShownRevision(old=shown(revision.old), new=shown(revision.new), reason=one_line(revision.reason))

    def _number_only(self, passage: int | None) -> tuple[Node, ...]:
        cited = self._passages.get(passage or 0)
        return (text_node(f"[{self._numbers.get(cited.url, '?') if cited else '?'}]"),)

    def _citations(self, ids: Iterable[int], claims: Sequence[Claim]) -> tuple[Node, ...]:
        """One for each source of these passages. A citation of a passage that does not exist is plain text."""
        by_source: dict[str | int, list[int]] = {}
        for each in dict.fromkeys(ids):
            by_source.setdefault(self._passages[each].url if each in self._passages else each, []).append(each)
        return tuple(
            self._citation(url, cited, claims) if isinstance(url, str) else text_node("[?]")
            for url, cited in by_source.items()
        )

    def _nodes(self, nodes: Sequence[Node], claims: Sequence[Claim]) -> tuple[Node, ...]:
        """`claims` are those that a citation among these nodes speaks for."""
        shown: list[Node] = []
        run: list[int] = []
        for place, node in enumerate(nodes):
            if node.passage:
                run.append(node.passage)
            elif not (run and node.text == " " and nodes[place + 1 : place + 2] and nodes[place + 1].passage):
                shown += *self._citations(run, claims), self._node(node, claims)
                run = []
        return (*shown, *self._citations(run, claims))

    def _node(self, node: Node, claims: Sequence[Claim]) -> Node:
        if node.kind == "mark":
            return node.changed(claim=next((each.id for each in claims if each.verdict == node.verdict), None))
        if node.kind == "row":
            first = next(self._places)
            self._places = count(first)
            places = range(first, first + sum(each.kind == "statement" for each in walk([node])))
            claims = [self._claims[place] for place in places if place in self._claims]
        if node.kind == "statement":
            place = next(self._places)
            claim = self._claims.get(place)
            # A row that cites once speaks for all its cells that do not.
            sharing = [each for each in claims if not _cites_itself(self._statement_of[each.id])]
            node, claims = (
                node.changed(claim=claim and claim.id, verdict=claim and claim.verdict),
                [*filter(None, [claim]), *sharing],
            )
        return node.changed(children=self._nodes(node.children, claims)) if node.children else node

    def _citation(self, url: str, ids: Sequence[int], claims: Sequence[Claim]) -> Node:
        if url not in self._numbers:
            self._numbers[url] = max(self._numbers.values(), default=0) + 1
        found: defaultdict[int, dict[Support, bool]] = defaultdict(dict)
        for claim in claims:
            for support in self._support_of(claim):
                if self._passages[support.passage].url == url:
                    found[support.passage][support] = found[support.passage].get(support) or not claim.has_failed
        for passage, supports in (found or {ids[0]: {}}).items():
            self._shown[passage] |= {
                each: is_marked or self._shown[passage].get(each, False) for each, is_marked in supports.items()
            }
        excerpts = tuple(self._excerpt(passage, supports) for passage, supports in (found or {ids[0]: {}}).items())
        place = self._excerpts.setdefault(excerpts, len(self._excerpts))
        return cite_nodes(ids)[0].changed(passage=excerpts[0].passage, number=self._numbers[url], excerpt=place)

    def _support_of(self, claim: Claim) -> Sequence[Support]:
        """For a claim that has none, because it failed or an earlier release stored it, the closest words."""
        if claim.support:
            return [each for each in claim.support if each.passage in self._passages]
        from quoth.claims.support import closest_support

        statement = self._statement_of.get(claim.id)
        return closest_support(claim, self._passages, statement if statement and statement.text == claim.text else None)

    def _excerpt(self, passage: int, supports: dict[Support, bool]) -> Excerpt:
        marked = [each for each, is_marked in supports.items() if is_marked]
        return excerpt_of(self._passages[passage], marked or list(supports), is_marked=bool(marked))

    def _sources(self, inputs: dict[str, tuple[Node, ...]]) -> tuple[Source, ...]:
        by_url: defaultdict[str, list[int]] = defaultdict(list)
        for passage in self._shown:
            by_url[self._passages[passage].url].append(passage)
        sources = (
            Source(
                number=self._numbers[url],
                passage=self._passages[ids[0]],
                excerpts=tuple(self._excerpt(each, self._shown[each]) for each in ids),
                inputs=inputs.get(url, ()),
            )
            for url, ids in by_url.items()
        )
        return tuple(sorted(sources, key=lambda source: source.number))


def _cites_itself(statement: Statement) -> bool:
    return any(node.kind == "cite" for node in walk(statement.content))
