"""Short, stable names for stored work. Released journals, indexes and batch folders are keyed by them."""

import hashlib


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:12]
