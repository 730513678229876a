"""The tools of one run, each bound to what it uses."""

from collections.abc import Iterable
from dataclasses import replace

from quoth.runs.workspace import Workspace
from quoth.sources.retriever import Retriever, Sources
from quoth.tools.chart import chart
from quoth.tools.documents import documents
from quoth.tools.files import read_file, write_file
from quoth.tools.python import python
from quoth.tools.read import read
from quoth.tools.search import search
from quoth.tools.tool import Tool

BUILT_IN_NAMES = tuple(each.name for each in (search, read, documents, python, chart, read_file, write_file))


def bind_tools(
    sources: Sources, retriever: Retriever, workspace: Workspace, code_seconds: float, custom: Iterable[Tool]
) -> dict[str, Tool]:
    """By name. `custom` are the user's functions and MCP tools, whose output is kept as pages."""
    library = sources.library
    unoffered = (*(() if library else ("documents",)), *(() if sources.backends else ("sites", "exclude_sites")))
    tools = (
        replace(search, unoffered=unoffered).bind(retriever),
        read.bind(retriever.pages, library, sources.ranker),
        documents.bind(library),
        python.bind(retriever, code_seconds),
        chart,
        read_file.bind(workspace),
        write_file.bind(workspace),
        *(each.bind(retriever.pages) for each in custom),
    )
    return {each.name: each for each in tools}
