"""The ReAct paper's actions on an encyclopedia: Search opens a page, and Lookup walks through it."""

from collections.abc import Iterable
from functools import partial
from typing import Protocol

from quoth.errors import SearchError, ToolError, Unreadable
from quoth.evidence.display import sanitize
from quoth.evidence.index import label_terms, opening_of
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.terms import key_terms, terms
from quoth.plural import count
from quoth.readers.worker import ParseJob
from quoth.runs.result import Gap, Usage
from quoth.sources.backend import Query
from quoth.sources.backends.mediawiki import Article, Disambiguation, Missing
from quoth.sources.page_store import PageStore
from quoth.tools.context import ToolContext, first_that_fit
from quoth.tools.results import Bookmark, Searched, ToolResult
from quoth.tools.tool import sequential, tool

LEAD_CHARACTERS = 2400
MAX_OPTIONS = 25
PREFETCHED = 4


class Encyclopedia(Protocol):
    async def page(self, title: str, language: str) -> Article | Disambiguation | Missing: ...

    def prefetch(self, titles: Iterable[str], language: str) -> None: ...


@tool
async def search(
    wiki: Encyclopedia, language: str, pages: PageStore, context: ToolContext, /, entity: str
) -> ToolResult:
    """Open the page with this title and read its start."""
    entity = entity.strip(" \"'")
    edition, searched = _edition(entity, language), Searched((Query(entity),))
    no_page = partial(ToolResult, effects=(searched, Bookmark()))
    try:
        page = await wiki.page(entity, edition)
        context.run.charge("wikipedia", Usage(searches=1))
        if isinstance(page, Missing) and (title := _only_meaning(entity, page)):
            page = await wiki.page(entity := title, edition)
        if isinstance(page, Missing):
            wiki.prefetch(page.similar[:2], edition)
            similar = f"Similar: {'; '.join(map(sanitize, page.similar))}" if page.similar else "No title is similar."
            return no_page(f"There is no page {entity}.", note=similar)
        if isinstance(page, Disambiguation):
            options = (f"- {sanitize(f'{title}: {about[:120]}')}" for title, about in page.options[:MAX_OPTIONS])
            return no_page(f"{page.title} has several meanings. Search for one of them.", note="\n".join(options))
        document = await _open(page, pages)
    except (SearchError, Unreadable) as error:
        return no_page(f"The search failed: {error}", gaps=(Gap(target=entity, reason=str(error), setback="search"),))
    wiki.prefetch(_likely_next(page, document, context.run.request.question), edition)
    lead = first_that_fit(_lead(document), min(context.max_characters // 3, LEAD_CHARACTERS))
    more = sum(each.main for each in document.passages) - len(lead)
    rest = f"Lookup reaches {count(more, 'more passage')}." if more > 0 else "That is the whole page."
    return ToolResult(f"Opened {page.title}.", context.ids_of(lead), rest, effects=(searched, Bookmark(entity)))


@sequential
@tool
async def lookup(
    wiki: Encyclopedia, language: str, pages: PageStore, context: ToolContext, /, keyword: str
) -> ToolResult:
    """The next passage of the open page that holds this keyword."""
    bookmark, keyword = [Bookmark(), *context.seen.effects(Bookmark)][-1], keyword.strip(" \"'").lower()
    try:
        page = await wiki.page(bookmark.title, _edition(bookmark.title, language)) if bookmark.title else None
        if not isinstance(page, Article):
            raise ToolError("No page is open. Search first.")
        matches = _holding(keyword, await _open(page, pages))
    except (SearchError, Unreadable) as error:
        raise ToolError(f"The page could not be read again: {error}") from None
    done = bookmark.results if keyword == bookmark.keyword else 0
    if done < len(matches):
        summary, moved = f"Result {done + 1} of {len(matches)}", Bookmark(bookmark.title, keyword, done + 1)
        return ToolResult(summary, context.ids_of([matches[done]]), effects=(moved,), is_progress=True)
    if done:
        return ToolResult(f"No more results for {keyword} in {page.title}.")
    return ToolResult(f'The page {page.title} does not contain the word "{keyword}".')


def _only_meaning(entity: str, missing: Missing) -> str | None:
    """As "Dan Schneider (producer)" is of "Dan Schneider", where no other title is."""
    meanings = [title for title in missing.similar if title.partition(" (")[0].casefold() == entity.casefold()]
    return meanings[0] if len(meanings) == 1 else None


def _edition(title: str, language: str) -> str:
    """A Chinese question may need an English page, which the model then asks for by its English title."""
    return "en" if title.isascii() and language in ("zh", "ja", "ko", "ru", "ar") else language


async def _open(article: Article, pages: PageStore) -> SplitDocument:
    job = ParseJob(article.html.encode(), article.url, title=article.title, is_fragment=True)
    return await pages.parse_and_add(job)


def _lead(document: SplitDocument) -> list[Passage]:
    """The first paragraph, and then the rest of the page's top, with its infobox."""
    opening = opening_of(document)
    top = (each for each in document.passages if each.main and each.section == opening.section)
    return [opening, *(each for each in top if each != opening)]


def _holding(keyword: str, document: SplitDocument) -> list[Passage]:
    """The passages with the keyword as a phrase, in any inflection; failing that, those with all its words."""
    language = document.passages[0].language
    phrase, parts = terms(keyword, language), key_terms(keyword, language)

    def has_phrase(passage: Passage) -> bool:
        return keyword in passage.text.lower() or phrase in passage.terms + terms(passage.section, language)

    def has_words(passage: Passage) -> bool:
        return bool(parts) and all(f" {part} " in passage.terms + label_terms(passage) for part in parts)

    return list(filter(has_phrase, document.passages)) or list(filter(has_words, document.passages))


def _likely_next(article: Article, document: SplitDocument, question: str) -> list[str]:
    """The pages that the lead links to: first those that the question names, then people and other proper names."""
    lead = opening_of(document).text

    def promise(title: str) -> tuple[bool, bool, bool]:
        name = title.partition(" (")[0]
        return name.lower() in question.lower(), name in lead, name.istitle() and " " in name

    return sorted(article.links, key=promise, reverse=True)[:PREFETCHED]
