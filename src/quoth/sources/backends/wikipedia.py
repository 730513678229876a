"""Wikipedia in the query's language, or the wiki at WIKIPEDIA_API_URL."""

from quoth.settings import Settings
from quoth.sources.backend import Hit, Query
from quoth.sources.backends.mediawiki import MediaWiki
from quoth.web.client import HttpClient


class Wikipedia:
    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self.wiki = MediaWiki(settings, http)
        """Other code that reads the wiki should use this client, to share its rate limit."""

    async def search(self, query: Query) -> list[Hit]:
        return await self.wiki.search(query.text, query.language, query.limit)

    async def aclose(self) -> None:
        await self.wiki.aclose()
