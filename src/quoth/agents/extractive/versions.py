"""Passages that may overrule one another: the same part of an old and a new policy, of minutes, of several leases."""

from collections.abc import Mapping

from quoth.evidence.index import Index, label_terms
from quoth.evidence.passage import Passage
from quoth.evidence.periods import is_period
from quoth.evidence.terms import key_terms, name_terms, proper_names, share_held, terms


def other_versions(question: str, own: Passage, passages: Mapping[int, Passage], index: Index) -> list[int]:
    """Those in the same section of a like-named document, on the same subject, unless the question rules them out."""
    asked, own_names = key_terms(question, own.language), known_by(own, index)
    named = [f" {term} " for term in asked if f" {term} " in own_names]

    def could_be_meant(other: Passage) -> bool:
        its_names = known_by(other, index)
        is_named_too = all(term in its_names for term in named)
        return is_named_too and share_held(asked, other.terms + label_terms(other)) > 0

    alike = ((number, each) for number, each in passages.items() if each.url != own.url and _place(each) == _place(own))
    return [number for number, each in alike if could_be_meant(each)]


def known_by(passage: Passage, index: Index) -> str:
    """The terms of its document's title and of the names at its start. A contract names its parties only there."""
    names = (name for opening in index.named([passage.url]) for name in proper_names(opening.text))
    return terms(" ".join([passage.title, *names]), passage.language)


def _place(passage: Passage) -> tuple[str, ...]:
    def undated(name: str) -> str:
        kept = (word for word in name.replace(",", " ").split() if not (is_period(word) or word.isdigit()))
        return name_terms(" ".join(kept), passage.language)

    return undated(passage.title), undated(passage.heading)
