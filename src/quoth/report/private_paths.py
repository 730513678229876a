"""A result for handing to others, without the paths of the user's machine."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from quoth.runs.result import Result

_FILE_URL = re.compile(r"file:///[^\s;,)]*[^\s;,):.]")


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
        return text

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
    texts = {name: scrubbed(text) for name in ("question", "answer", "error") if (text := getattr(result, name))}
    # An embedded model may be named by its path.
    model = result.model and re.sub(r"^local:(?:[/~.]|\w:\\).*[/\\](?=.)", "local:", result.model)
    return result.model_copy(update={**texts, "passages": passages, "claims": claims, "gaps": gaps, "model": model})
