"""Mirrors and syndicated copies, which must not pass for a second source."""

from dataclasses import replace

from quoth.evidence.passage import Passage, SplitDocument

COPY_SHARE = 0.7
FEWEST_SENTENCES = 3


class DuplicateFilter:
    def __init__(self) -> None:
        self._sentences: dict[str, set[int]] = {}

    def admit(self, document: SplitDocument) -> tuple[SplitDocument, str | None]:
        """A document, or only what it adds and the URL of the one that it copies."""
        own = {each for passage in document.passages if passage.main for each in _sentences(passage)}
        for url, known in self._sentences.items():
            if len(own & known) >= max(FEWEST_SENTENCES, COPY_SHARE * len(own)):
                return replace(
                    document, passages=tuple(each for each in document.passages if _sentences(each) - known)
                ), url
        self._sentences[document.url] = own
        return document, None


def _sentences(passage: Passage) -> set[int]:
    """Roughly cut, which is enough to compare."""
    pieces = passage.text.replace("。", "\n").replace(". ", "\n").split("\n")
    return {hash(piece.rstrip(".")) for piece in pieces if len(piece) > 15}
