"""Text as the terms that are searched: stemmed words, and pairs of characters for scripts without spaces."""

import functools
import re
import threading
import unicodedata
from collections.abc import Collection
from urllib.parse import unquote

import Stemmer

from quoth.evidence.language import FUNCTION_WORDS, detect_language

UNSPACED = "ぁ-ヿ㐀-鿿가-힣ก-๛"
_TOKEN = re.compile(rf"[{UNSPACED}]+|[ऀ-ॣ]+|[^\W_{UNSPACED}]+")
_PUNCTUATION_TO_SPACE = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_MAX_CACHED_BYTES = 64
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ARABIC_VOWELS = re.compile("[ً-ْـ]")
# The stemmer takes "and", "with", "the" and the feminine plural off some words and not others.
_ARABIC_AFFIXES = re.compile("^(?:و?[بكف]?ال|و?لل)(?=...)|(?<=...)ات$")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SCRIPT_STEMMERS = {"CYRILLIC": "ru", "ARABIC": "ar", "GREEK": "el", "DEVANAGARI": "hi"}
_LATIN_STEMMERS = {"en", "de", "es", "fr", "it", "pt", "nl", "sv", "tr", "id"}
_POSSESSIVE = re.compile(r"['’]s\b")
_MAX_NAME_TERMS = 8
_PROPER_NAME = re.compile(r"(?<=[^.!?\n] )[A-ZÀ-ÞА-Я][\w'’-]+(?: (?:of |de |the )?[A-ZÀ-ÞА-Я][\w'’-]+)*")
# Where the words of a file name meet with no sign between them: "AnnualReport2023Q2".
_WORD_EDGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=(?:19|20)\d\d)|(?<=(?:19|20)\d\d)(?=[A-Za-z])")
_TITLE_TAIL = re.compile(r"\s*[(（][^()（）]*[)）]$| [-–—|·] .*|\.(?:txt|md|html?|pdf|rst|docx)$")


class _Vocabulary(dict[bytes, str]):
    """The terms of each piece of text between ASCII's spaces and punctuation, worked out once."""

    def __init__(self, language: str) -> None:
        self._latin = language if language in _LATIN_STEMMERS else "en"
        self._stemmer = functools.cache(Stemmer.Stemmer)
        self._lock = threading.Lock()

    def __missing__(self, piece: bytes) -> str:
        if len(self) > 200_000:
            self.clear()
        found = " ".join(map(self._terms, _TOKEN.findall(piece.decode(errors="replace"))))
        if len(piece) <= _MAX_CACHED_BYTES:
            self[piece] = found
        return found

    def _terms(self, word: str) -> str:
        """A word's script picks its stemmer; for Latin, the language does."""
        if _UNSPACED.match(word):
            return " ".join(word[start : start + 2] for start in range(max(1, len(word) - 1)))
        script = unicodedata.name(word[0], " ").split(" ")[0]
        bare = _ARABIC_AFFIXES.sub("", word) if script == "ARABIC" else word
        with self._lock:
            stem: str = self._stemmer(_SCRIPT_STEMMERS.get(script, self._latin)).stemWord(bare[:64])
        return _ACCENTS.sub("", unicodedata.normalize("NFD", stem)) or word


_vocabulary = functools.cache(_Vocabulary)


def words(text: str) -> list[str]:
    return _TOKEN.findall(_folded(text))


def _folded(text: str) -> str:
    if not text.isascii():
        text = _ARABIC_VOWELS.sub("", unicodedata.normalize("NFKC", text))
    return text.lower()


def terms(text: str, language: str) -> str:
    """Terms in order, with a space on both sides of each, so that `in` and `count` find terms and phrases."""
    # Cutting bytes is several times as fast as `words`, which is left the few pieces that are new.
    pieces = _folded(text).encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).split()
    return f" {' '.join(filter(None, map(_vocabulary(language).__getitem__, pieces)))} "


def key_terms(text: str, language: str) -> list[str]:
    """The distinct terms that carry a text's meaning, stemmed for texts in `language`."""
    common = FUNCTION_WORDS.get(detect_language(text), FUNCTION_WORDS["en"])
    acronyms = set() if text.isupper() else {each.lower() for each in re.findall(r"\b[A-Z]{2,}\b", text)}
    content_words = " ".join(
        word for word in words(_POSSESSIVE.sub("", text)) if word not in common or word in acronyms
    )
    return list(dict.fromkeys(terms(content_words or text, language).split()))


def share_held(wanted: Collection[str], held: str) -> float:
    """How many of these terms a string of `terms` holds, from 0 to 1. Of none, it is 0."""
    return sum(f" {term} " in held for term in wanted) / (len(wanted) or 1)


@functools.lru_cache(20_000)
def name_terms(title: str, language: str) -> str:
    """A title as other texts would name it: "Mercury (planet) - Wikipedia" as "Mercury"."""
    for _ in range(2):
        title = _TITLE_TAIL.sub("", title[:300]) or title
    return terms(title, language)


def phrases(text_terms: str) -> list[str]:
    """Each run of terms that could be a name, the shortest first."""
    found = text_terms.split()[:300]
    runs, all_runs = [" "] * len(found), []
    for size in range(_MAX_NAME_TERMS):
        runs = [f"{run}{term} " for run, term in zip(runs, found[size:], strict=False)]
        all_runs += runs
    return list(dict.fromkeys(all_runs))


def proper_names(text: str) -> list[str]:
    """Runs of words with capitals, except where a sentence opens."""
    return _PROPER_NAME.findall(text)


def file_words(url: str, folders: int = 0) -> str:
    """The words of a file's name, and of as many folders above it. A page's address has none."""
    if not url.startswith("file:"):
        return ""
    path = unquote(url).rsplit("/", folders + 1)[1:]
    return _WORD_EDGE.sub(" ", re.sub(r"\.\w{1,5}$", "", " ".join(path)))
