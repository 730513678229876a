"""Browser errors, raised as `Unreadable`."""

import contextlib
from collections.abc import Iterator

from quoth.errors import Unreadable

NO_PLAYWRIGHT = (
    'it needs JavaScript: run `pip install ".[browser]"` in quoth\'s checkout, then `playwright install chromium`'
)


@contextlib.contextmanager
def as_unreadable(what: str) -> Iterator[None]:
    """Raises playwright's errors, and its absence, as `Unreadable`."""
    try:
        from playwright.async_api import Error
    except ImportError:
        raise Unreadable(NO_PLAYWRIGHT) from None
    try:
        yield
    except Error as error:
        summary = error.message.partition("\n")[0]
        raise Unreadable(f"{what} ({summary})") from None


def check_scheme(url: str) -> None:
    if not url.lower().startswith(("http://", "https://")):
        raise Unreadable("it leads to an address that is not http or https")
