"""`quoth find` and `quoth read`: the evidence alone, with no model."""

import json
import sys
from typing import IO, TYPE_CHECKING, Any

import click

from quoth.cli import options
from quoth.cli.output import complain, say, say_json
from quoth.errors import Unreadable

if TYPE_CHECKING:
    from quoth.researcher.find import FindResult


@click.command(short_help="Ranked passages for a query, with no model.")
@click.argument("query", nargs=-1)
@click.option("--queries", "query_file", type=click.File("rb"), help="A file with one query a line.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="Passages for each query.")
@options.source_options
@options.as_json
def find(query: tuple[str, ...], query_file: IO[bytes] | None, top: int, as_json: bool, **source_options: Any) -> None:
    """The passages that best match QUERY, best first. Exit status 3 means that some query found none."""
    lines = [" ".join(query), *(options.read_text(query_file).splitlines() if query_file else ())]
    if not (queries := [line.strip() for line in lines if line.strip()]):
        raise click.UsageError("Give a QUERY, or a file of them with --queries.")

    import asyncio
    import contextlib

    from quoth.cli.watching import progress_view
    from quoth.researcher import Researcher

    async def search() -> list["FindResult"]:
        with contextlib.closing(progress_view()) as view:
            return [each async for each in Researcher().find(queries, top=top, on_event=view.show, **source_options)]

    findings = asyncio.run(search())
    for finding in findings:
        if as_json:
            say_json(finding.model_dump_json())
        else:
            _show(finding, titled=len(findings) > 1)
    for gap in dict.fromkeys(gap for finding in findings for gap in finding.gaps):
        complain(f"{gap.target}: {gap.reason}")
    raise SystemExit(1 if any(each.error for each in findings) else 0 if all(each.passages for each in findings) else 3)


def _show(finding: "FindResult", *, titled: bool) -> None:
    from quoth.cli.plain import passage_text

    if titled:
        say(f"\n# {finding.query}")
    if not finding.passages and not finding.error:
        complain(f"Nothing matches {finding.query!r}.")
    elif sys.stdout.isatty():
        from rich.console import Console

        from quoth.cli.pretty import print_passages

        print_passages(Console(highlight=False), finding.passages)
    else:
        say("\n".join(map(passage_text, finding.passages)))


@click.command(short_help="The text of pages or files, with no model.")
@click.argument("targets", nargs=-1, required=True, metavar="URL|FILE...")
@options.allow_host
@options.as_json
def read(targets: tuple[str, ...], allow_hosts: tuple[str, ...], as_json: bool) -> None:
    """The text that a run would get from each page or file. Exit status 1 means that one could not be read."""
    import asyncio

    from quoth.researcher import Researcher
    from quoth.sources.page_loader import file_path, is_web

    async def read_all() -> bool:
        all_read = True
        async with Researcher(allow_hosts=allow_hosts) as researcher:
            for target, task in [(target, asyncio.create_task(researcher.read(target))) for target in targets]:
                try:
                    document = await task
                except Unreadable as error:
                    all_read = False
                    complain(f"{target}: {error}")
                    fields = {"url": target if is_web(target) else file_path(target).as_uri(), "error": str(error)}
                else:
                    fields = {
                        name: getattr(document, name)
                        for name in ("url", "title", "author", "published", "text", "main_text", "missing")
                    }
                    if document.missing:
                        complain(f"{target}: {document.missing}")
                    if not as_json:
                        say(
                            f"# {document.title}\n{document.url}\n\n{document.text}\n"
                            if len(targets) > 1
                            else document.text
                        )
                if as_json:
                    say_json(json.dumps(fields, ensure_ascii=False))
        return all_read

    raise SystemExit(0 if asyncio.run(read_all()) else 1)


@click.command(short_help="Read and embed documents now, so that no question waits.")
@click.argument("docs", nargs=-1, required=True, type=click.Path(readable=False))
@options.as_json
def index(docs: tuple[str, ...], as_json: bool) -> None:
    """Bring the index of DOCS up to date, with its embeddings. Later runs must name the same paths as --docs."""
    import asyncio
    import contextlib

    from quoth.cli.watching import progress_view
    from quoth.researcher import Researcher

    with contextlib.closing(progress_view()) as view:
        files, passages, gaps = asyncio.run(Researcher().index(docs=docs, on_event=view.show))
    for gap in gaps:
        complain(f"{gap.target}: {gap.reason}")
    if as_json:
        say_json(json.dumps({"files": files, "passages": passages, "gaps": [gap.model_dump() for gap in gaps]}))
    else:
        say(f"The index holds {passages:,} passages from {files:,} files.")


COMMANDS = find, read, index
