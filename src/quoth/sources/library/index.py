"""A library's passages in SQLite, searched through FTS5. It is a cache: deleting it loses nothing."""

import functools
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from filelock import FileLock

from quoth.evidence.document import Link
from quoth.evidence.identity import Identity, identity_of, stands_alone
from quoth.evidence.index import label_terms, opening_of
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.terms import name_terms
from quoth.private import private_folder
from quoth.runs.result import Gap

# Terms this common add little, and walking their postings is most of a search's time.
COMMON_SHARE = 0.2

_TABLES = """
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, stamp TEXT, failure TEXT, title TEXT, name TEXT, author TEXT,
    published TEXT, read_at TEXT, language TEXT, size INTEGER, opening INTEGER, missing TEXT,
    file_name TEXT, title_terms TEXT, cover TEXT, year INTEGER, stands_alone INTEGER, pages INTEGER, suffix TEXT);
CREATE INDEX IF NOT EXISTS documents_by_name ON documents (name);
CREATE TABLE IF NOT EXISTS links (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, links TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER REFERENCES documents ON DELETE CASCADE, position INTEGER,
    text TEXT, section TEXT, page INTEGER, main INTEGER, terms TEXT, label TEXT, is_navigation INTEGER);
CREATE INDEX IF NOT EXISTS passages_in_order ON passages (document, position);
CREATE INDEX IF NOT EXISTS searchable ON passages (id) WHERE NOT is_navigation;
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5 (terms, label, content=passages, content_rowid=id, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (search, row);
CREATE TABLE IF NOT EXISTS vectors (
    passage INTEGER REFERENCES passages ON DELETE CASCADE, model TEXT, vector BLOB, PRIMARY KEY (passage, model));
CREATE TRIGGER IF NOT EXISTS indexed AFTER INSERT ON passages WHEN NOT new.is_navigation BEGIN
    INSERT INTO search (rowid, terms, label) VALUES (new.id, new.terms, new.label); END;
CREATE TRIGGER IF NOT EXISTS unindexed AFTER DELETE ON passages WHEN NOT old.is_navigation BEGIN
    INSERT INTO search (search, rowid, terms, label) VALUES ('delete', old.id, old.terms, old.label); END;
"""
_PASSAGES = """
SELECT passages.id, text, url, position, title || suffix, section, page, author, published, read_at, 'text', main,
    language, terms, is_navigation
FROM passages JOIN documents ON documents.id = document
"""


class Entry(NamedTuple):
    """A document as a list shows it."""

    url: str
    title: str
    published: str | None
    passages: int
    pages: int | None


class LibraryIndex:
    """An `Index` and a `Catalogue`, with methods to update them."""

    def __init__(self, path: Path) -> None:
        private_folder(path.parent)
        self.db = sqlite3.connect(path, timeout=60, check_same_thread=False)
        with FileLock(f"{path}.lock"):
            self.db.executescript(
                f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON; {_TABLES}"
            )
        Path(f"{path}.used").touch()
        self.languages: dict[str, int] = {}
        """The number of passages in each, the commonest first."""
        self._size = 0
        self.frequency = functools.lru_cache(10_000)(self._frequency)

    @functools.cached_property
    def identities(self) -> list[Identity]:
        columns = "url, title, size, file_name, title_terms, cover, year"
        rows = self.db.execute(f"SELECT {columns} FROM documents WHERE stands_alone")
        return [Identity(*row) for row in rows]

    def stamps(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT url, stamp FROM documents"))

    def problems(self) -> list[Gap]:
        rows = self.db.execute("SELECT url, coalesce(failure, missing) AS why FROM documents WHERE why NOT NULL")
        return [Gap(target=url, reason=why) for url, why in rows]

    def unread(self) -> set[str]:
        return {url for (url,) in self.db.execute("SELECT url FROM documents WHERE failure NOT NULL")}

    def entries(self) -> list[Entry]:
        query = "SELECT url, title || suffix, published, size, pages FROM documents WHERE size ORDER BY url"
        return [Entry(*row) for row in self.db.execute(query)]

    def remove(self, urls: Iterable[str]) -> None:
        with self.db:
            self.db.executemany("DELETE FROM documents WHERE url = ?", ((url,) for url in urls))

    def put(self, files: Iterable[tuple[str, str, SplitDocument | str]]) -> None:
        """Each file's URL and stamp, with its passages or the reason that it has none."""
        with self.db:
            for url, stamp, parsed in files:
                self.db.execute("DELETE FROM documents WHERE url = ?", (url,))
                if isinstance(parsed, str):
                    self.db.execute(
                        "INSERT INTO documents (url, stamp, failure) VALUES (?, ?, ?)", (url, stamp, parsed)
                    )
                else:
                    self._insert(url, stamp, parsed)

    def recount(self) -> None:
        """Update the size and languages after documents have changed."""
        sizes = dict(self.db.execute("SELECT language, sum(size) FROM documents WHERE size GROUP BY 1 ORDER BY 2 DESC"))
        self.languages, self._size = sizes, sum(sizes.values())
        self.frequency.cache_clear()

    def tell_apart(self) -> None:
        """Add its file's name to each title that several documents have, as those from one template do."""
        rows = self.db.execute("SELECT id, title, url FROM documents WHERE size").fetchall()
        titles = Counter(title for _, title, _ in rows)
        files = Counter((title, url.rpartition("/")[2]) for _, title, url in rows)

        def suffix(title: str, url: str) -> str:
            folder, name = url.split("/")[-2:]
            return "" if titles[title] == 1 else f" ({name})" if files[title, name] == 1 else f" ({folder}/{name})"

        with self.db:
            changes = ((unquote(suffix(title, url)), document) for document, title, url in rows)
            self.db.executemany("UPDATE documents SET suffix = ?1 WHERE id = ?2 AND suffix != ?1", changes)

    def document(self, url: str) -> SplitDocument | None:
        passages = self._passages("WHERE url = ? ORDER BY position", url)
        return SplitDocument(url, passages[0].title, tuple(passages), tuple(self.links(url))) if passages else None

    def has(self, passage: Passage) -> bool:
        return passage in self._passages("WHERE url = ? AND position = ?", passage.url, passage.position)

    def by_id(self, ids: list[int]) -> dict[int, Passage]:
        rows = self.db.execute(_PASSAGES + "WHERE passages.id IN (SELECT value FROM json_each(?))", (json.dumps(ids),))
        return {row[0]: _passage(row) for row in rows}

    def count(self, query: str, *values: object) -> int:
        return int(self.db.execute(query, values).fetchone()[0])

    def __len__(self) -> int:
        return self._size

    def _frequency(self, term: str) -> int:
        if " " in term:
            return self.count("SELECT count(*) FROM search WHERE search MATCH ?", f'"{term}"')
        span = (term[:-1], term[:-1] + "\U0010ffff") if term.endswith("*") else (term, term)
        return min(self.count("SELECT total(doc) FROM vocabulary WHERE term BETWEEN ? AND ?", *span), self._size)

    def documents_holding(self, term: str) -> int:
        query = "SELECT count(DISTINCT document) FROM search JOIN passages ON id = search.rowid WHERE search MATCH ?"
        return self.count(query, f'"{term}"')

    def holding(self, phrase: str, limit: int) -> list[Passage]:
        rows = self.db.execute("SELECT rowid FROM search WHERE search MATCH ? LIMIT ?", (f'"{phrase}"', limit + 1))
        ids = [passage_id for (passage_id,) in rows]
        return list(self.by_id(ids).values()) if len(ids) <= limit else []

    def everything(self) -> list[Passage]:
        return self._passages("WHERE NOT is_navigation")

    def matching(self, weights: Mapping[str, float], limit: int) -> list[Passage]:
        shares = {term: self.frequency(term) / self._size for term in weights}
        selective = [term for term, share in shares.items() if 0 < share <= COMMON_SHARE]
        wanted = " OR ".join(
            re.sub(r"[^*]+", r'"\g<0>"', term) for term in (selective if selective and self._size > 5000 else weights)
        )
        best = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?"
        return self._passages(f"WHERE passages.id IN ({best})", wanted, limit) if wanted else []

    def named(self, names: Iterable[str]) -> list[Passage]:
        given = "(SELECT value FROM json_each(?1))"
        documents = (
            f"SELECT id FROM documents WHERE name IN {given} UNION SELECT id FROM documents WHERE url IN {given}"
        )
        return self._passages(
            f"WHERE documents.id IN ({documents}) AND position = opening AND NOT is_navigation LIMIT 100",
            json.dumps(list(names)),
        )

    def links(self, url: str) -> list[Link]:
        found = self.db.execute(
            "SELECT links FROM links JOIN documents ON id = document WHERE url = ?", (url,)
        ).fetchone()
        return [Link(*link) for link in json.loads(found[0])] if found else []

    def _passages(self, condition: str, *values: object) -> list[Passage]:
        return [_passage(row) for row in self.db.execute(_PASSAGES + condition, values)]

    def _insert(self, url: str, stamp: str, parsed: SplitDocument) -> None:
        first = opening_of(parsed)
        facts = first.author, first.published, first.read_at, first.language, len(parsed.passages), first.position
        identity = identity_of(parsed)
        known_by = identity.file_name, identity.title_terms, identity.cover, identity.year, stands_alone(parsed)
        document = self.db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')",
            (url, stamp, parsed.title, name_terms(parsed.title, first.language), *facts, parsed.missing, *known_by,
             parsed.passages[-1].page),
        ).lastrowid  # fmt: skip
        self.db.execute(
            "INSERT INTO links VALUES (?, ?)", (document, json.dumps([(link.text, link.url) for link in parsed.links]))
        )
        self.db.executemany(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (document, each.position, each.text, each.section, each.page, each.main, each.terms, label_terms(each),
                 each.is_navigation)
                for each in parsed.passages
            ),
        )  # fmt: skip


def _passage(row: Sequence[Any]) -> Passage:
    fields: list[Any] = [*row[1:-1], (), bool(row[-1])]
    return Passage(*fields)
