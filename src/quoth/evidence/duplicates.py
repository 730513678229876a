"""Mirrors and syndicated copies, which must not pass for a second source."""

from dataclasses import replace

from quoth.evidence.passage import Passage, SplitDocument

MIN_OVERLAP = 0.7
MIN_SHARED_SENTENCES = 3


class DuplicateFilter:
    def __init__(self) -> None:
        self._sentences: dict[str, set[int]] = {}

    def admit(self, document: SplitDocument) -> tuple[SplitDocument, str | None]:
        """The document and None or, for a near-duplicate, only its new passages and the original's URL."""
        own = {each for passage in document.passages if passage.main for each in _sentences(passage)}
        for url, known in self._sentences.items():
            if len(own & known) >= max(MIN_SHARED_SENTENCES, MIN_OVERLAP * len(own)):
                return replace(
                    document, passages=tuple(each for each in document.passages if _sentences(each) - known)
                ), url
        self._sentences[document.url] = own
        return document, None


def _sentences(passage: Passage) -> set[int]:
    """Hashes of roughly split sentences, which is enough to compare documents."""
    pieces = passage.text.replace("。", "\n").replace(". ", "\n").split("\n")
    return {hash(piece.rstrip(".")) for piece in pieces if len(piece) > 15}
