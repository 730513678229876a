"""Deleting a run, and every copy of its text that nothing else uses."""

import contextlib
import json

from quoth.errors import Unreadable
from quoth.researcher.attachments import Attachments
from quoth.runs.history import History
from quoth.runs.journal import Journal, StoredRun
from quoth.runs.uploads import Uploads
from quoth.runs.workspace import Workspace
from quoth.settings import Settings
from quoth.sources.library.index_files import delete_index, index_path
from quoth.sources.page_store import DOWNLOAD, PAGE
from quoth.sources.searching import SEARCH
from quoth.web.cache import PAGES, WIKI, PageCache
from quoth.web.client import parse_url


def forget(journal: Journal, settings: Settings, run: str) -> None:
    """What it cost stays in the totals. The run itself goes last, so that a failure can be tried again. Blocks."""
    cache = settings.cache_dir
    with journal.locks.holding(run) as lock:
        stored = journal.load(run)
        request = stored.request
        PageCache(cache / PAGES).delete(_urls_downloaded(stored))
        if request.mode_spec.reads == "encyclopedia":
            # Runs share prefetched articles and nobody knows for whom each was, so this one-day cache goes whole.
            PageCache(cache / WIKI).clear()
        if request.docs and not _shares_index(History(journal), stored):
            delete_index(index_path(cache, request.docs, request.served_from))
        Workspace(journal.folder, run).delete()
        journal.delete(lock, request.uploads)
    journal.locks.forget(run)
    Attachments(Uploads(journal), cache).drop()


def _urls_downloaded(stored: StoredRun) -> set[str]:
    """Also those that were only begun, since a crash may have come between a download and its entry."""
    fetches = stored.entries.all(PAGE).values()
    named = [stored.request.question, *(passage.url for passage in stored.parse_passages().values())]
    named += (download.url for download in stored.entries.all(DOWNLOAD).values())
    named += (fetch.download.url if fetch.download else fetch.hit.url for fetch in fetches)
    named += (hit.url for search in stored.entries.all(SEARCH).values() for hit in search.hits)
    urls = set()
    for url in named:
        with contextlib.suppress(Unreadable):
            urls.add(str(parse_url(url)))
    return urls


def _shares_index(history: History, stored: StoredRun) -> bool:
    docs = stored.request.docs
    others = history.other_requests(stored.id, holding=json.dumps(docs[0], ensure_ascii=False))
    # A run with attachments has an index of its own.
    return any(
        (set(each.docs), set(each.served_from)) == (set(docs), set(stored.request.served_from))
        for each in others
        if each.mode_spec.answers_questions and not each.uploads
    )
