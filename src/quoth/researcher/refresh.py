"""Reading a past run's sources again, to see which of its claims still stand. It needs no model."""

from collections.abc import Sequence
from typing import Literal

from quoth.background import gather_or_cancel
from quoth.errors import ConfigError, Gone, Unreadable
from quoth.evidence.index import MemoryIndex
from quoth.evidence.passage import SplitDocument
from quoth.evidence.ranking import rank
from quoth.evidence.sentences import sentences
from quoth.evidence.terms import key_terms, share_held, terms
from quoth.readers.worker import as_split_document
from quoth.researcher.services import Services
from quoth.runs.history import History
from quoth.runs.result import CitedPassage, Claim, Record, Result
from quoth.sources.library.library import Library
from quoth.sources.page_loader import PageLoader, file_path

State = Literal["holding", "unreachable", "changed", "gone"]

WORST_LAST: tuple[State, ...] = ("holding", "unreachable", "changed", "gone")
# A new passage is an edit of the old one if it keeps this share of its terms.
SAME_PASSAGE_SHARE = 0.5


class Change(Record):
    state: State
    old: CitedPassage
    new: CitedPassage | None = None
    reason: str = ""


class RefreshedClaim(Record):
    text: str
    state: State
    changes: tuple[Change, ...]


class Refreshed(Record):
    run: str
    question: str
    claims: tuple[RefreshedClaim, ...]


async def refresh_run(services: Services, run: str, allow_hosts: Sequence[str]) -> Refreshed:
    journal = services.journal
    result = await journal.in_db_thread(History(journal).result, run)
    if not result.claims:
        raise ConfigError(f"Run {run} has no claims to refresh; it is {result.status.replace('_', ' ')}.")
    request = await journal.in_db_thread(History(journal).request, run)
    archives = {each.url.partition(".zim/")[0] + ".zim" for each in result.passages if ".zim/" in each.url}
    docs = tuple(str(path) for path in map(file_path, archives) if path.exists())
    request = request.model_copy(update={"docs": docs, "allow_hosts": (*request.allow_hosts, *allow_hosts)})
    async with services.sources(request) as sources:
        return await _refresh(result, sources.loader, sources.library)


async def _refresh(result: Result, loader: PageLoader, library: Library | None) -> Refreshed:
    passages = {each.id: each for each in result.passages if each.kind in ("text", "snippet")}
    claims = [claim for claim in result.claims if claim.holds and passages.keys() & claim.passages]
    urls = list({passages[each].url: None for claim in claims for each in claim.passages if each in passages})
    sources = dict(zip(urls, await gather_or_cancel(_read(url, loader, library) for url in urls), strict=True))
    refreshed = []
    for claim in claims:
        changes = [
            _compare(claim, passages[each], sources[passages[each].url]) for each in claim.passages if each in passages
        ]
        state = max((change.state for change in changes), key=WORST_LAST.index)
        refreshed.append(
            RefreshedClaim(
                text=claim.text, state=state, changes=tuple(each for each in changes if each.state != "holding")
            )
        )
    return Refreshed(run=result.run, question=result.question, claims=tuple(refreshed))


class _Source:
    """A source as it is now, made ready once for all the claims that rest on it."""

    def __init__(self, document: SplitDocument) -> None:
        self._language = document.passages[0].language
        self._index = MemoryIndex([document])
        self._sentences = {" ".join(each.split()) for passage in document.passages for each in sentences(passage.text)}

    def compare(self, claim: Claim, old: CitedPassage) -> Change:
        needed = _bearing_on(claim, sentences(old.text), self._language)
        if all(" ".join(each.split()) in self._sentences for each in needed):
            return Change(state="holding", old=old)
        ranked = rank(f"{old.section} {' '.join(needed)}", self._index)
        if (
            ranked
            and share_held(key_terms(" ".join(needed), self._language), ranked[0].passage.terms) >= SAME_PASSAGE_SHARE
        ):
            return Change(state="changed", old=old, new=CitedPassage.of(old.id, ranked[0].passage))
        return Change(state="gone", old=old, reason="the source no longer has this passage")


async def _read(url: str, loader: PageLoader, library: Library | None) -> _Source | Unreadable:
    try:
        if library and library.holds(url):
            return _Source(await library.read(url))
        return _Source(await loader.load(url, as_split_document, revalidate=True))
    except Unreadable as error:
        return error


def _compare(claim: Claim, old: CitedPassage, source: _Source | Unreadable) -> Change:
    if isinstance(source, _Source):
        return source.compare(claim, old)
    return Change(state="gone" if isinstance(source, Gone) else "unreachable", old=old, reason=str(source))


def _bearing_on(claim: Claim, old_sentences: Sequence[str], language: str) -> Sequence[str]:
    """The sentences that share a word with the claim. An edit elsewhere in the passage does not touch it."""
    wanted = key_terms(claim.text, language)
    return [each for each in old_sentences if share_held(wanted, terms(each, language))] or old_sentences
