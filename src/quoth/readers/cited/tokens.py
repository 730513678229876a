"""The readers keep only text, so links, code and list structure pass through them as Unicode noncharacters."""

import re
from urllib.parse import urljoin

from quoth.evidence.urls import paper_urls, url_key

OPEN, BULLET, NESTED, QUOTED, BOLD = "\ufdd0\ufdd3\ufdd4\ufdd5\ufdd6"
ADDRESS = "\ufdd1[0-9]++\ufdd2"
CODE = "\ufdd7[0-9]++\ufdd8"
LINK = re.compile(f"(?:{OPEN}([^{OPEN}\ufdd1]*+))?({ADDRESS})")
"""A link's anchor and its address. An anchor that began in an earlier block is not matched."""
ANY_TOKEN = re.compile(f"{ADDRESS}|{CODE}|[\ufdd0-\ufdef]")


class Tokens:
    """The addresses and the pieces of code that the tokens in one report stand for."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.addresses: dict[str, str] = {}
        self.code: dict[str, str] = {}

    def around_link(self, href: str) -> tuple[str, str]:
        """What to put before and after its anchor: nothing, unless it leads to a source."""
        if not (address := self.address(href)):
            return "", ""
        token = f"\ufdd1{len(self.addresses)}\ufdd2"
        self.addresses[token] = address
        return OPEN, token

    def for_code(self, code: str) -> str:
        token = f"\ufdd7{len(self.code)}\ufdd8"
        self.code[token] = code
        return token

    def address(self, href: str) -> str | None:
        """None for a place in the report itself, and for a local file unless the report is one too."""
        href = href.strip().partition("#")[0].replace(" ", "%20")
        if href.lower().startswith(("doi:", "arxiv:")):
            return next(iter(paper_urls(href)), None)
        try:
            address = urljoin(self.url, f"https://{href}" if href.startswith("www.") else href)
        except ValueError:  # Such as an unclosed [ in the host.
            return None
        schemes = ("https://", "http://", "file:") if self.url.startswith("file:") else ("https://", "http://")
        return address if address.lower().startswith(schemes) and url_key(address) != url_key(self.url) else None


def visible(text: str) -> str:
    return " ".join(ANY_TOKEN.sub("", text).split())
