"""Addresses and words that a PDF breaks at the end of a line or of a page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from quoth.evidence.urls import URL
from quoth.readers.cited.lines import Line
from quoth.readers.cited.tokens import ADDRESS, OPEN, Tokens
from quoth.readers.pdf.words import BREAK, Vocabulary

LinkRange = tuple[int, int, str]
"""A link's first character, the one after its last, and its target."""

_URL_START = re.compile(rf"{URL.pattern}|\bhttps?:/{{0,2}}(?=\r\n)", URL.flags)
# A number with a space after it opens the next entry, or is the page's.
_REST_OF_URL = re.compile(r"\r\n(?!https?:|www\.|\[|\d{1,3}[.)]?(?:\s|\Z))([^\s\ufdd0]+)(\r\n|\Z)?")
_URL_HINT = re.compile(r"[/_=%&?]\w|\w/|\w[.-]\w{2}.*[.-]\w|(?:^|\.)(?:com|org|html?|pdf)\b")
_LAST_LINK = re.compile(rf"{OPEN}(?:http|www)[^{OPEN}]*({ADDRESS})([._?]?)$")
_LAST_HALF_WORD = re.compile(r"\b([^\W\d]+)-$")


def whole_urls(text: str) -> Iterator[LinkRange]:
    """The addresses in a text, each with what of it ran over to the next lines."""
    end = 0
    while url := _URL_START.search(text, end):
        end = url.end() + text.startswith(("_\r", ".\r", "?\r"), url.end())
        fills_line = text[url.start() - 1 : url.start()] in "\n"
        while (rest := _REST_OF_URL.match(text, end)) and _goes_on(text[end - 1], rest, fills_line):
            end, fills_line = rest.end(1), True
        if whole := URL.match(text[url.start() : end].replace("\r\n", "")):
            yield url.start(), end - (len(whole.string) - whole.end()), whole[0]


def _goes_on(last_character: str, rest: re.Match[str], fills_line: bool) -> bool:
    if last_character in "-_=&" or _URL_HINT.search(rest[1]):
        return True
    is_alone = rest[2] is not None or (last_character == "/" and rest[1][-1] in ".,;")
    return is_alone and last_character != "." and (fills_line or last_character == "/") and not rest[1][0].isupper()


def with_whole_urls(lines: list[str]) -> list[str]:
    """Lines of text, in which each address that ran over is back on one."""
    text = "\r\n".join(lines)
    for start, end, url in reversed(list(whole_urls(text.replace(BREAK, "-")))):
        text = text[:start] + url + text[end:]
    return text.split("\r\n")


def mended_across_pages(lines: list[Line], tokens: Tokens, words: Vocabulary) -> list[Line]:
    """The rest of an address or of a word goes back to the page or column where it began."""
    lines = list(lines)
    for above, below in pairwise(range(len(lines))):
        last, first = lines[above], lines[below]
        runs_over = last.page < first.page or _LAST_HALF_WORD.search(last.text[-40:])
        if runs_over and last.kind == first.kind == "text":
            end, beginning = _mended(last.text, first.text, tokens, words)
            lines[above], lines[below] = replace(last, text=end), replace(first, text=beginning)
    return [line for line in lines if line.text]


def _mended(last: str, first: str, tokens: Tokens, words: Vocabulary) -> tuple[str, str]:
    if link := _LAST_LINK.search(last):
        head = tokens.addresses[link[1]] + link[2]
        _, end, url = next(whole_urls(f" {head}\r\n{first}"), (0, 0, ""))
        if len(url) > len(head):
            tokens.addresses[link[1]] = url
            return last[: link.end(1)], first[end - len(head) - 3 :].lstrip()
    elif (half := _LAST_HALF_WORD.search(last)) and first[:1].islower():
        tail, _, rest = first.partition(" ")
        return last[: half.start()] + words.dehyphenate(half[1] + BREAK + tail), rest
    return last, first
