"""The links to other articles in a MediaWiki page's HTML."""

from collections.abc import Collection
from urllib.parse import unquote

from resiliparse.parse.html import ElementNode, HTMLTree


class Links:
    """`url_template` has $1 in place of a title. `articles` are the linked titles that the wiki says are articles."""

    def __init__(self, html: str, url_template: str, articles: Collection[str]) -> None:
        self._tree = HTMLTree.parse(html)
        self._before_title = "/" + url_template.split("/", 3)[-1].partition("$1")[0]
        self._articles = articles

    def in_lead(self) -> tuple[str, ...]:
        """From the paragraphs before the first heading, in order."""
        titles = []
        for node in self._select("h2, p a:not(table a)"):
            if node.tag == "h2":
                break
            titles.append(self._title(node))
        return tuple(dict.fromkeys(filter(None, titles)))

    def in_lists(self) -> tuple[tuple[str, str], ...]:
        """Each list item's first article, with what the item says."""
        options = []
        # Last first, and emptied once read, so that an item's text is without the items nested in it.
        for item in reversed(self._select("li")):
            if link := next(filter(self._title, item.query_selector_all("a")), None):
                options.append((self._title(link), _text(item).removeprefix(_text(link)).lstrip(" ,-–—:，：")))
            item.text = ""
        first: dict[str, str] = {}
        for title, description in reversed(options):
            first.setdefault(title, description)
        return tuple(first.items())

    def _select(self, selectors: str) -> list[ElementNode]:
        return self._tree.body.query_selector_all(selectors).values() if self._tree.body else []

    def _title(self, link: ElementNode) -> str:
        """From the href, since a Chinese wiki converts the title attribute to the reader's script."""
        href = (link.getattr("href") or "").partition("#")[0]
        title = unquote(href.removeprefix(self._before_title)).replace("_", " ")
        return title if title in self._articles else ""


def _text(node: ElementNode) -> str:
    return " ".join((node.text or "").split())
