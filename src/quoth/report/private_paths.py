"""A result for handing to others, without the paths of the user's machine."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from quoth.runs.result import Result, Revision

_FILE_URL = re.compile(r"file:///\S*[^\s;,):.`]")
# As typed in a question, where it may be spelt otherwise than in `docs`.
_PATH = re.compile(r"(?<![\w:/.])/(?:home|Users|root|tmp|mnt|media|srv)/[^\s`\"']*[^\s`\"';,):.?!]")


def with_relative_paths(result: Result, docs: Sequence[str]) -> Result:
    """Files are named from the `docs` that they are in. Passages' own words stay as they are."""
    roots = sorted((PurePosixPath(root.replace("\\", "/").lstrip("/")) for root in docs), key=lambda each: each.parts)

    def relative(url: str) -> str:
        path = PurePosixPath(unquote(urlsplit(url).path).lstrip("/"))
        root = next((root for root in roots if root in path.parents), path.parent)
        # Among several folders, its own name tells two files of one name apart.
        return str(path.relative_to(root.parent if len(roots) > 1 and root in roots else root))

    def scrubbed(text: str) -> str:
        text = _FILE_URL.sub(lambda url: relative(url[0]), text)
        for root in docs:
            text = text.replace(root, PurePosixPath(root.replace("\\", "/")).name)
        return _PATH.sub(lambda path: PurePosixPath(path[0]).name if os.path.lexists(path[0]) else path[0], text)

    passages = [
        each.model_copy(update={"url": relative(each.url), "link": "", "title": scrubbed(each.title)})
        if each.url.startswith("file:///")
        else each
        for each in result.passages
    ]
    claims = [
        each.model_copy(update={"text": scrubbed(each.text), "reason": scrubbed(each.reason)}) for each in result.claims
    ]
    gaps = [
        each.model_copy(update={"target": scrubbed(each.target), "reason": scrubbed(each.reason)})
        for each in result.gaps
    ]
    revisions = [Revision(**{name: scrubbed(text) for name, text in vars(each).items()}) for each in result.revisions]
    names = ("question", "title", "answer", "reason", "error")
    changes: dict[str, object] = {name: scrubbed(text) for name in names if (text := getattr(result, name))}
    changes["source_numbers"] = {scrubbed(url): number for url, number in result.source_numbers.items()}
    # An embedded model may be named by its path.
    model = result.model and re.sub(r"^local:(?:[/~.]|\w:\\).*[/\\](?=.)", "local:", result.model)
    changes |= {"passages": passages, "claims": claims, "revisions": revisions, "gaps": gaps, "model": model}
    return result.model_copy(update=changes)
