"""Queries in, ranked passages out, over all of one run's sources."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from quoth.background import gather_or_cancel
from quoth.errors import Unreadable
from quoth.evidence.document import Block, Document
from quoth.evidence.index import MemoryIndex
from quoth.evidence.language import detect_language
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.ranking import KeywordRanker, Ranker, ScoredPassage, fuse, rank
from quoth.evidence.scoring import IdfCache
from quoth.evidence.splitting import split
from quoth.evidence.terms import words
from quoth.evidence.urls import url_key
from quoth.runs.request import RunRequest
from quoth.runs.result import Gap, Usage
from quoth.runs.run import Run
from quoth.sources.backend import Hit, Query
from quoth.sources.library.library import Library
from quoth.sources.page_loader import PageLoader
from quoth.sources.page_store import Page, PageStore
from quoth.sources.registry import FallbackChain
from quoth.sources.searching import SearchResult, merge_hits, search_backends

PAGES_PER_SEARCH = 10
PAGES_PER_FURTHER_QUERY = 3
LINKED_PAGES = 3
LINKED_PAGES_SECONDS = 1
# Past the first few, a passage that scores under this share of the best one only costs tokens.
ALWAYS_KEPT = 10
RELEVANCE_FLOOR = 0.2
AHEAD_OF_SNIPPETS = 6

NO_HITS = "nothing found"


@dataclass(frozen=True)
class Sources:
    """Where a request may look."""

    loader: PageLoader
    backends: Sequence[FallbackChain]
    library: Library | None
    ranker: Ranker = field(default_factory=KeywordRanker)
    """For pages. A library has its own."""


def query_for(text: str, request: RunRequest) -> Query:
    filters = request.since, request.until, request.sites, request.exclude_sites
    return Query(text, PAGES_PER_SEARCH, detect_language(text), *filters)


class Retriever:
    def __init__(self, run: Run, sources: Sources) -> None:
        self.pages = PageStore(run, sources.loader, sources.library)
        self._run = run
        self._sources = sources
        self.library = sources.library
        self._readers = sources.loader.readers

    async def search(
        self,
        queries: Sequence[Query],
        agent: str,
        *,
        within: Sequence[str] = (),
        wait_for_all: bool = False,
        floor: float = RELEVANCE_FLOOR,
    ) -> SearchResult:
        """`within` are the only documents to search. `wait_for_all` is for one who cannot come back for a slow page."""
        backends = () if within else self._sources.backends
        results = await gather_or_cancel(search_backends(self._run, backends, query, agent) for query in queries)
        hits = merge_hits([result.hits for result in results])
        wanted = PAGES_PER_SEARCH + PAGES_PER_FURTHER_QUERY * (len(queries) - 1)
        pages = [self.pages.fetch(hit) for hit in hits[:wanted]]
        await self.pages.wait_for_most(pages)
        if wait_for_all:
            await gather_or_cancel(page.wait() for page in self.pages.pending())

        passages = fuse(_relevant(ranking, floor) for ranking in await self._rankings(queries, within))
        gaps = [*(gap for result in results for gap in result.gaps), *self.pages.gaps(pages)]
        if not passages and not hits:
            answered = (query for query, result in zip(queries, results, strict=True) if not result.gaps)
            gaps += (Gap(target=query.text, reason=NO_HITS) for query in answered)
        passages[AHEAD_OF_SNIPPETS:AHEAD_OF_SNIPPETS] = _best_snippets(queries, hits, pages)
        return SearchResult(hits, tuple(gaps), _distinct(passages))

    def gaps(self, question: str, sources: Collection[str], *, is_answered: bool) -> list[Gap]:
        """What could not be read, by the end of the run. `sources` are those that the answer rests on."""
        reason = "still loading when the answer was written"
        late = [Gap(target=page.url, reason=reason) for page in self.pages.pending()]
        files = self.library.gaps_for(question, sources, is_answered=is_answered) if self.library else ()
        return [*files, *self.pages.gaps(), *late]

    async def whole_document(self, url: str) -> Document:
        """A source that was read, parsed again and not split, for the sake of its tables."""
        if self.library and self.library.holds(url):
            return await self._readers.document(await self.library.job(url))
        if (page := self.pages.get(url)) and page.job:
            return await self._readers.document(page.job)
        raise Unreadable("its source is not at hand; read it first")

    def idf(self) -> IdfCache:
        """How rare words are in the larger of the library and the pages."""
        is_library = self.library and len(self.library.index) > len(self.pages.index)
        return IdfCache(self.library.index if self.library and is_library else self.pages.index)

    def count_passages(self, url: str) -> int:
        page = self.pages.get(url)
        document = page.document if page else self.library and self.library.index.document(url)
        return len(document.passages) if document else 0

    async def _rankings(self, queries: Sequence[Query], within: Sequence[str]) -> list[list[ScoredPassage]]:
        """One for each query over the pages, and one more for each over the library."""
        rankings = [] if within else await self._rank_pages(queries)
        if await self._follow_links(rankings):
            rankings = await self._rank_pages(queries)
        if self.library:
            self._run.budget.spend(Usage(searches=len(queries)))
            for query in queries:
                rankings.append(_admitted(replace(query, sites=()), await self.library.rank(query.text, within)))
        return rankings

    async def _rank_pages(self, queries: Sequence[Query]) -> list[list[ScoredPassage]]:
        """Pages that earlier searches brought are ranked too, if a query's filters admit them."""
        return [_admitted(query, await self._sources.ranker.rank(query.text, self.pages.index)) for query in queries]

    async def _follow_links(self, rankings: Sequence[Sequence[ScoredPassage]]) -> bool:
        """Fetch the pages of the same site that the best passages link to by name, as encyclopedias do."""
        best = [each.passage for ranking in rankings for each in ranking[:2] if each.passage.main]
        urls = [url for passage in best for url in self._named_links(passage) if not self.pages.get(url)]
        pages = [self.pages.fetch(Hit(url, ""), wanted=False) for url in list(dict.fromkeys(urls))[:LINKED_PAGES]]
        if pages:
            await asyncio.wait([page.task for page in pages if page.task], timeout=LINKED_PAGES_SECONDS)
        return any(page.document for page in pages)

    def _named_links(self, passage: Passage) -> Iterator[str]:
        for text, url in self.pages.index.links(passage.url):
            is_named = text[:1].isupper() and text in passage.text and _is_named(url, text)
            if is_named and urlsplit(url).netloc == urlsplit(passage.url).netloc:
                yield url


def _admitted(query: Query, ranking: Sequence[ScoredPassage]) -> list[ScoredPassage]:
    return [each for each in ranking if query.admits(each.passage.url, each.passage.published)]


def _relevant(ranking: Sequence[ScoredPassage], floor: float) -> list[Passage]:
    good_enough = (each for each in ranking[ALWAYS_KEPT:] if each.score >= floor * ranking[0].score)
    return [each.passage for each in (*ranking[:ALWAYS_KEPT], *good_enough)]


def _best_snippets(queries: Sequence[Query], hits: Sequence[Hit], pages: Sequence[Page]) -> list[Passage]:
    """Of pages that did not download. The snippet of one that proved to be a paywall is likely to be of the paywall."""
    unread = (hit for hit, page in zip(hits, pages, strict=False) if page.failure and not page.downloaded)
    index = MemoryIndex(_snippet(hit) for hit in unread if hit.snippet)
    return fuse([each.passage for each in rank(query.text, index)[:2]] for query in queries)


def _snippet(hit: Hit) -> SplitDocument:
    """What the search service showed of a page that was not read."""
    return split(Document(hit.url, hit.title, (Block(hit.snippet),), published=hit.published), kind="snippet")


def _is_named(url: str, name: str) -> bool:
    return set(words(url_key(url).rpartition("/")[2])) >= set(words(name)) != set()


def _distinct(passages: Sequence[Passage]) -> tuple[Passage, ...]:
    """The same words on several pages, such as a site's footer, are kept once."""
    first: dict[str, Passage] = {}
    for passage in passages:
        key = passage.terms if len(passage.text) > 200 else f"{passage.title} {passage.section} {passage.text}"
        first.setdefault(key, passage)
    return tuple(first.values())
