"""A library's passages in SQLite, searched through FTS5. It is a cache: deleting it loses nothing."""

import json
import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from quoth.evidence.document import Link
from quoth.evidence.index import label_terms, opening_of
from quoth.evidence.passage import Passage, SplitDocument
from quoth.evidence.terms import name_terms
from quoth.private import private_folder

# Terms this common add little, and walking their postings is most of a search's time.
COMMON_SHARE = 0.2

_TABLES = """
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, stamp TEXT, failure TEXT, title TEXT, name TEXT, author TEXT,
    published TEXT, read_at TEXT, language TEXT, size INTEGER, opening INTEGER, missing TEXT);
CREATE INDEX IF NOT EXISTS documents_by_name ON documents (name);
CREATE TABLE IF NOT EXISTS links (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, links TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER REFERENCES documents ON DELETE CASCADE, position INTEGER,
    text TEXT, section TEXT, page INTEGER, main INTEGER, terms TEXT, label TEXT, is_navigation INTEGER);
CREATE INDEX IF NOT EXISTS passages_in_order ON passages (document, position);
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
SELECT passages.id, text, url, position, title, section, page, author, published, read_at, 'text', main, language, terms,
    is_navigation
FROM passages JOIN documents ON documents.id = document
"""


class LibraryIndex:
    """An `Index`, with methods to update it."""

    def __init__(self, path: Path) -> None:
        private_folder(path.parent)
        self.db = sqlite3.connect(path, timeout=60, check_same_thread=False)
        with FileLock(f"{path}.lock"):
            self.db.executescript(
                f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON; {_TABLES}"
            )
        Path(f"{path}.used").touch()
        self.languages: list[str] = []
        """The commonest first."""
        self._size = 0

    def stamps(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT url, stamp FROM documents"))

    def problems(self) -> list[tuple[str, str]]:
        return self.db.execute(
            "SELECT url, coalesce(failure, missing) AS why FROM documents WHERE why NOT NULL"
        ).fetchall()

    def titles(self, limit: int) -> list[tuple[str, str, int]]:
        return self.db.execute(
            "SELECT url, title, size FROM documents WHERE size ORDER BY url LIMIT ?", (limit,)
        ).fetchall()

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
        self.languages, self._size = list(sizes), sum(sizes.values())

    def document(self, url: str) -> SplitDocument | None:
        passages = self._passages("WHERE url = ? ORDER BY position", url)
        return SplitDocument(url, passages[0].title, tuple(passages), tuple(self.links(url))) if passages else None

    def has(self, passage: Passage) -> bool:
        return passage in self._passages("WHERE url = ? AND position = ?", passage.url, passage.position)

    def by_id(self, ids: list[int]) -> dict[int, Passage]:
        rows = self.db.execute(_PASSAGES + "WHERE passages.id IN (SELECT value FROM json_each(?))", (json.dumps(ids),))
        return {row[0]: _passage(row) for row in rows}

    def unembedded(self, model: str) -> list[int]:
        rows = self.db.execute("SELECT id FROM passages EXCEPT SELECT passage FROM vectors WHERE model = ?", (model,))
        return [passage_id for (passage_id,) in rows]

    def put_vectors(self, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
        with self.db:
            self.db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", ((each, model, row) for each, row in vectors))

    def vectors(self, model: str) -> Iterable[tuple[int, bytes]]:
        return self.db.execute("SELECT passage, vector FROM vectors WHERE model = ?", (model,))

    def __len__(self) -> int:
        return self._size

    def frequency(self, term: str) -> int:
        span = (term[:-1], term[:-1] + "\U0010ffff") if term.endswith("*") else (term, term)
        (frequency,) = self.db.execute("SELECT total(doc) FROM vocabulary WHERE term BETWEEN ? AND ?", span).fetchone()
        return min(int(frequency), self._size)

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
            f"WHERE documents.id IN ({documents}) AND position = opening AND NOT is_navigation LIMIT 100", json.dumps(list(names))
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
        document = self.db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (url, stamp, parsed.title, name_terms(parsed.title, first.language), *facts, parsed.missing),
        ).lastrowid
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
    return Passage(*row[1:-1], is_navigation=bool(row[-1]))
