"""Detect an access barrier that was served as a page: a login, a paywall, a bot challenge or "not found".

A page counts as one when it has a barrier's prompt or headline and almost no other content.
"""

import re
from dataclasses import replace

from quoth.errors import NeedsBrowser, Unreadable
from quoth.evidence.document import Block, Document
from quoth.readers.barrier_phrases import CHALLENGE, COOKIES, LOGIN, NEEDS_JAVASCRIPT, NOT_FOUND, PAYWALL, Barrier

# Sizes are in UTF-8 bytes, which weigh a Chinese sentence about as much as its English translation.
_MAX_BARRIER_SIZE = 2_500
_LONGEST_SENTENCE = 400
_LONGEST_LABEL = 40
_MAX_OTHER_TEXT_WITH_HEADLINE = 200
_MAX_OTHER_TEXT_WITH_PROMPT = 60
_SHORTEST_EXPLANATION = 350

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_TITLE_PARTS = re.compile(r"\s[-–—·•/]\s|[|_]|(?<=[^\x00-\x7f])-")
_CONTENT_SENTENCE = re.compile(r"\d|\w\W+\w+[.!。！]$|[。！]$")
_COPYRIGHT = re.compile(r"©|copyright|all rights reserved|版权所有")
_NOT_FREE = re.compile(rb'isAccessibleForFree"\s*(?::\s*"?|content=")[fF]alse')
_SCRIPT = re.compile(rb"<script\b(?![^<>]*json)", re.IGNORECASE)
_EMPTY_MOUNT = re.compile(
    rb"""<(?:app-root|\w+\s[^<>]{0,200}?\bid=["']?(?:root|app|__next|__nuxt|mount)\b)[^<>]*+>\s*</"""
)
_SUBSCRIBE = re.compile(r"subscri|abonn|suscr[ií]b|assin[ae]|abbona|подписк|订阅|付费")
_CONTINUE_READING = re.compile(
    r"continu|read|unlock|full (?:article|story|access)|already|weiter|lire|suite|leer|ler\b|legg|lez|чита|阅读|全文"
)


def check(document: Document, source: bytes) -> Document:
    """Raises for a barrier. A paywall preview comes back with a note that the rest is missing."""
    if not _is_long(document):
        content = _content_sentences(document)
        for barrier in (CHALLENGE, NOT_FOUND, PAYWALL, LOGIN):
            if _matches(barrier, document, content):
                raise barrier.error(barrier.reason)
        if _matches(NEEDS_JAVASCRIPT, document, content) or (not content and _is_app_shell(document, source)):
            raise NeedsBrowser(NEEDS_JAVASCRIPT.reason)
        if _asks_only_about_cookies(document, content):
            raise Unreadable(COOKIES.reason)
    if _is_paywall_preview(document, source):
        return replace(document, missing="the part behind its paywall")
    return document


def has_no_content(document: Document) -> bool:
    return not _is_long(document) and not _content_sentences(document)


def _is_long(document: Document) -> bool:
    size = 0
    for block in document.blocks:
        if block.main and (block.kind not in ("text", "term") or len(block.text) > _LONGEST_LABEL):
            size += _size([block.text])
            if size > _MAX_BARRIER_SIZE:
                return True
    return False


def _sentences(block: Block) -> list[str]:
    return [part for part in _SENTENCE_END.split(_normalized(block.text)) if part]


def _normalized(text: str) -> str:
    return text.lower().replace("’", "'")


def _content_sentences(document: Document) -> list[str]:
    """The sentences of the main text, without headings, links, labels and copyright lines."""
    labels = {link.text for link in document.links}
    return [
        sentence
        for block in document.blocks
        if block.main and block.kind != "heading" and block.text not in labels
        for sentence in _sentences(block)
        if (
            _size([sentence]) > _LONGEST_LABEL
            or block.kind not in ("text", "term")
            or _CONTENT_SENTENCE.search(sentence)
        )
        and not _COPYRIGHT.search(sentence)
    ]


def _size(sentences: list[str]) -> int:
    return sum(len(sentence.encode()) for sentence in sentences)


def _matches(barrier: Barrier, document: Document, content: list[str]) -> bool:
    other_text = _size(_unrelated(barrier, content))
    if other_text >= _MAX_OTHER_TEXT_WITH_HEADLINE:
        return False
    headline = _has_headline(barrier, document)
    prompt = _has_prompt(barrier, document, anywhere=not content and len(document.text) < _MAX_BARRIER_SIZE)
    if headline and not prompt:
        # A page that explains "404 Not Found" has that headline and its vocabulary too.
        return _size(content) < _SHORTEST_EXPLANATION and other_text < _MAX_OTHER_TEXT_WITH_PROMPT
    return prompt and (headline or other_text < _MAX_OTHER_TEXT_WITH_PROMPT)


def _has_headline(barrier: Barrier, document: Document) -> bool:
    headings = [block.text for block in document.blocks if block.main and block.kind == "heading"]
    lines = (
        *_TITLE_PARTS.split(document.title),
        *headings[:1],
        *([document.text] if len(document.blocks) == 1 else []),
    )
    return any(
        barrier.headline.fullmatch(_normalized(line).strip()) for line in lines if len(line) <= 2 * _LONGEST_LABEL
    )


def _has_prompt(barrier: Barrier, document: Document, *, anywhere: bool) -> bool:
    return any(
        _is_prompt(barrier, sentence)
        for block in document.blocks
        if (block.main or anywhere) and block.kind != "code"
        for sentence in _sentences(block)
    )


def _is_prompt(barrier: Barrier, sentence: str) -> bool:
    return not sentence.startswith(('"', "“", "«", "「")) and bool(barrier.prompt.match(sentence[:_LONGEST_SENTENCE]))


def _unrelated(barrier: Barrier, content: list[str]) -> list[str]:
    return [
        sentence
        for sentence in content
        if not (barrier.related_words.search(sentence) or _is_prompt(barrier, sentence) or "cookie" in sentence)
    ]


def _asks_only_about_cookies(document: Document, content: list[str]) -> bool:
    """Real pages carry the same banner, so here any other content makes it a real page."""
    if "cookie" not in document.text.lower():
        return False
    if _has_headline(COOKIES, document):
        return _matches(COOKIES, document, content)
    rest = _unrelated(COOKIES, [_normalized(block.text) for block in document.blocks])
    if _unrelated(COOKIES, content) or _size(rest) > _MAX_OTHER_TEXT_WITH_PROMPT or "polic" in document.title.lower():
        return False
    return _has_prompt(COOKIES, document, anywhere=True)


def _is_app_shell(document: Document, source: bytes) -> bool:
    return bool(_SCRIPT.search(source)) and (not document.blocks or bool(_EMPTY_MOUNT.search(source)))


def _is_paywall_preview(document: Document, source: bytes) -> bool:
    if b"isAccessibleForFree" not in source or not _NOT_FREE.search(source):  # The first is the faster search.
        return not _is_long(document) and _has_prompt(PAYWALL, document, anywhere=False)
    prompts = (_normalized(block.text) for block in document.blocks if len(block.text) < _LONGEST_SENTENCE)
    # Sites that serve the whole text and hide it by script carry the same flag, and invite subscriptions too.
    short = len(document.main_text) < 2 * _MAX_BARRIER_SIZE
    return any(
        _is_prompt(PAYWALL, text) or (short and _SUBSCRIBE.search(text) and _CONTINUE_READING.search(text))
        for text in prompts
    )
