"""An answer as readers see it, in the terminal, the web app and every export.

In the result a citation is a passage's id. Readers get one number for each source, from 1 in the order of the text,
and each citation opens the support of its own claim.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby

from quoth.answer.matching import match_claims
from quoth.answer.nodes import Node, cited_in, text_node, transformed, walk
from quoth.answer.parsing import parse, parse_line
from quoth.answer.rendering import render
from quoth.answer.statements import statements
from quoth.characters import one_line
from quoth.report.excerpts import Excerpt, excerpt_of
from quoth.runs.result import Chart, CitedPassage, Claim, Record, Result, Revision, Support

# The verdicts whose support is highlighted. For the others, the closest words are shown as they are.
BORNE_OUT = ("supported", "unchecked")
UNKNOWN_SOURCE = "[?]"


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


@dataclass
class _Selection:
    """What is shown of one passage."""

    shown: set[Support] = field(default_factory=set)
    marked: set[Support] = field(default_factory=set)

    def add(self, shown: Iterable[Support], marked: Iterable[Support]) -> None:
        self.shown.update(shown)
        self.marked.update(marked)


class _Presenter:
    """Sources get their numbers as they are first cited, so the order of the steps in `presentation` matters."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._passages = {each.id: each for each in result.passages}
        self._claims = {each.id: each for each in result.claims}
        self._tree = parse(result.answer)
        said = statements(self._tree)
        self._claim_at = match_claims(said, result.claims)
        self._statements = {claim: said[place] for place, claim in self._claim_at.items()}
        # A verified report's footnotes and bibliography may both count from 1. The first to have a number keeps it.
        self._numbers = {url: number for number, url in _first_with_each_number(result.source_numbers).items()}
        self._new_numbers = count(max(self._numbers.values(), default=0) + 1)
        self._selections: defaultdict[int, _Selection] = defaultdict(_Selection)
        self._excerpts: dict[tuple[Excerpt, ...], int] = {}
        self._closest: dict[tuple[Claim, tuple[int, ...]], Sequence[Support]] = {}

    def presentation(self) -> Presentation:
        result = self._result
        blocks = self._numbered(self._tree_with_claims(), ())
        charts = tuple(map(self._chart_citations, result.charts))
        failed = {each.id: self._citations(each.passages, [each]) for each in result.claims if each.has_failed}
        self._list_uncited_evidence()
        inputs = self._calculation_inputs()
        return Presentation(
            blocks=blocks,
            claim_citations=failed,
            chart_citations=charts,
            revisions=tuple(map(self._revision, result.revisions)),
            sources=self._sources(inputs),
            excerpts=tuple(self._excerpts),
        )

    def _tree_with_claims(self) -> tuple[Node, ...]:
        places = count()

        def with_claim(statement: Node) -> list[Node]:
            claim = self._claim_at.get(next(places))
            return [statement.changed(claim=claim.id, verdict=claim.verdict) if claim else statement]

        return transformed(self._tree, "statement", with_claim)

    def _numbered(self, nodes: Sequence[Node], claims: Sequence[Claim]) -> tuple[Node, ...]:
        """`claims` are those that a citation or a mark among these nodes speaks for."""
        shown: list[Node] = []
        for is_citation, group in groupby(_without_spaces_between_citations(nodes), lambda node: node.kind == "cite"):
            run = list(group)
            shown += self._citations(cited_in(run), claims) if is_citation else [self._node(n, claims) for n in run]
        return tuple(shown)

    def _node(self, node: Node, claims: Sequence[Claim]) -> Node:
        if node.kind == "mark":
            return node.changed(claim=next((each.id for each in claims if each.verdict == node.verdict), None))
        if node.kind == "table":
            return self._table(node)
        if node.claim:
            claims = [self._claims[node.claim], *claims]
        return node.changed(children=self._numbered(node.children, claims)) if node.children else node

    def _table(self, table: Node) -> Node:
        """A citation also speaks for the cells of its row that have none; in the header, for those of its column."""
        head, *rows = table.children
        columns = zip(head.children, *(row.children for row in rows), strict=True)
        labels = tuple(self._node(label, self._without_citations(cells)) for label, *cells in columns)
        body = (self._node(row, self._without_citations(row.children)) for row in rows)
        return table.changed(children=(head.changed(children=labels), *body))

    def _without_citations(self, cells: Sequence[Node]) -> list[Claim]:
        return [self._claims[node.claim] for node in walk(cells) if node.claim and not cited_in([node])]

    def _chart_citations(self, chart: Chart) -> tuple[Node, ...]:
        """A value is no claim, but its support is found in the same way."""
        values = [
            Claim(text=f"{each.label} {each.series} {each.value:.12g}", passages=(each.passage,), verdict="supported")
            for each in chart.points
        ]
        return self._citations((each.passage for each in chart.points), values)

    def _list_uncited_evidence(self) -> None:
        """Support that no citation opens, such as a calculation's input. With no claims, the closest passages."""
        for claim in self._result.claims:
            if unseen := [each.passage for each in claim.support if not self._is_shown(each)]:
                self._citations(unseen, [claim])
        if not self._result.claims:
            for passage in self._passages:
                self._citations([passage], [])

    def _is_shown(self, support: Support) -> bool:
        return support.passage in self._selections and support in self._selections[support.passage].shown

    def _calculation_inputs(self) -> dict[str, tuple[Node, ...]]:
        """By a calculation's URL. Showing its inputs may bring in an earlier calculation."""
        inputs: dict[str, tuple[Node, ...]] = {}
        calculations = [each for each in self._result.passages if each.inputs]
        while waiting := [each for each in calculations if each.id in self._selections and each.url not in inputs]:
            inputs |= {each.url: self._input_citations(each) for each in waiting}
        return inputs

    def _input_citations(self, calculation: CitedPassage) -> tuple[Node, ...]:
        from quoth.claims.tracing import support_of_figures, typed_inputs

        sources = (self._passages[each] for each in typed_inputs(calculation) if each in self._passages)
        support = tuple(found for each in sources for found in support_of_figures(calculation, each))
        return self._citations(calculation.inputs, [Claim(text="", verdict="supported", support=support)])

    def _revision(self, revision: Revision) -> ShownRevision:
        def number_only(cite: Node) -> list[Node]:
            """A passage that only the old words cited is not in the result."""
            passage = self._passages.get(cite.passage or 0)
            number = self._numbers.get(passage.url) if passage else None
            return [text_node(f"[{number}]" if number else UNKNOWN_SOURCE)]

        old, new = (transformed(parse_line(text), "cite", number_only) for text in (revision.old, revision.new))
        return ShownRevision(old=old, new=new, reason=one_line(revision.reason))

    def _citations(self, ids: Iterable[int], claims: Sequence[Claim]) -> tuple[Node, ...]:
        """One for each source of these passages. A citation of a passage that does not exist is plain text."""
        by_source: defaultdict[str | None, list[int]] = defaultdict(list)
        for each in dict.fromkeys(ids):
            by_source[self._passages[each].url if each in self._passages else None].append(each)
        return tuple(
            text_node(UNKNOWN_SOURCE) if url is None else self._citation(url, cited, claims)
            for url, cited in by_source.items()
        )

    def _citation(self, url: str, ids: Sequence[int], claims: Sequence[Claim]) -> Node:
        if url not in self._numbers:
            self._numbers[url] = next(self._new_numbers)
        opened: defaultdict[int, _Selection] = defaultdict(_Selection)
        for claim in claims:
            for support, is_marked in self._support_in(url, ids, claim):
                opened[support.passage].add([support], [support] if is_marked else [])
        selections = opened or {ids[0]: _Selection()}
        for passage, selection in selections.items():
            self._selections[passage].add(selection.shown, selection.marked)
        excerpts = tuple(self._excerpt(passage, selection) for passage, selection in selections.items())
        place = self._excerpts.setdefault(excerpts, len(self._excerpts))
        return Node(kind="cite", passage=excerpts[0].passage, number=self._numbers[url], excerpt=place)

    def _support_in(self, url: str, ids: Sequence[int], claim: Claim) -> list[tuple[Support, bool]]:
        """What to show of this source for a claim, and whether to mark it."""
        known = (each for each in claim.support if each.passage in self._passages)
        if own := [each for each in known if self._passages[each.passage].url == url]:
            return [(each, True) for each in own]
        # It failed, another source bears it out, or release 0.1.0 stored it, which kept no support.
        closest = self._closest_words(claim, tuple(each for each in ids if each in claim.passages))
        return [(each, claim.verdict in BORNE_OUT and not claim.support) for each in closest]

    def _closest_words(self, claim: Claim, ids: tuple[int, ...]) -> Sequence[Support]:
        if ids and (claim, ids) not in self._closest:
            from quoth.claims.support import closest_support  # The checker's modules, which most answers do not need.

            statement = self._statements.get(claim)
            statement = statement if statement and statement.text == claim.text else None
            cited = {each: self._passages[each] for each in ids}
            self._closest[claim, ids] = closest_support(claim, cited, statement)
        return self._closest.get((claim, ids), ())

    def _excerpt(self, passage: int, selection: _Selection) -> Excerpt:
        return excerpt_of(self._passages[passage], selection.shown, selection.marked)

    def _sources(self, inputs: dict[str, tuple[Node, ...]]) -> tuple[Source, ...]:
        by_url: defaultdict[str, list[int]] = defaultdict(list)
        for passage in self._selections:
            by_url[self._passages[passage].url].append(passage)
        sources = (
            Source(
                number=self._numbers[url],
                passage=self._passages[ids[0]],
                excerpts=tuple(self._excerpt(each, self._selections[each]) for each in ids),
                inputs=inputs.get(url, ()),
            )
            for url, ids in by_url.items()
        )
        return tuple(sorted(sources, key=lambda source: source.number))


def _first_with_each_number(numbers: dict[str, int]) -> dict[int, str]:
    return {number: url for url, number in reversed(numbers.items())}


def _without_spaces_between_citations(nodes: Sequence[Node]) -> Iterator[Node]:
    for place, node in enumerate(nodes):
        around = [each.kind for each in nodes[max(place - 1, 0) : place + 2]]
        if not (node.text == " " and around == ["cite", "text", "cite"]):
            yield node
