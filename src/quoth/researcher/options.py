"""From options to a run's request. Every front end comes through here, so defaults and follow-ups are the same in all.

What the caller states beats what a follow-up inherits, which beats a server's defaults, which beat the mode's.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Literal, TypedDict

from quoth.errors import ConfigError
from quoth.runs.history import History
from quoth.runs.modes import DEFAULT_MODE, MODES, Mode
from quoth.runs.request import Role, RunRequest, Upload
from quoth.runs.result import LIVE
from quoth.runs.sessions import TURNS_KEPT
from quoth.sources.page_loader import file_path

LIST_OPTIONS = ("sources", "docs", "allow_hosts", "sites", "exclude_sites")
PLACES = ("sources", "docs", "served_from", "uploads")
INHERITED = ("since", "until", "sites", "exclude_sites", "language")


class Limits(TypedDict, total=False):
    model: str | None
    max_steps: int | None
    max_seconds: float | None
    max_tokens: int | None
    max_cost: float | None


class Options(Limits, total=False):
    """Named as on the command line."""

    mode: str
    dialect: Literal["tools", "text"]
    session: str | None
    sources: Sequence[str]
    docs: Sequence[str | os.PathLike[str]]
    allow_hosts: Sequence[str]
    since: date | None
    until: date | None
    sites: Sequence[str]
    exclude_sites: Sequence[str]
    branches: int | None
    branch_steps: int | None
    words: int | None
    language: str | None
    review_plan: bool
    roles: Sequence[Role]
    debug: bool


def stated_options(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Options as Python and the command line give them, where an empty one is left out. Later layers win.

    To name any place to search is to name them all, so that private documents and the web never mix by default.
    """
    stated = {name: value for layer in layers for name, value in layer.items() if value not in (None, (), [])}
    stated |= {name: [stated[name]] for name in LIST_OPTIONS if isinstance(stated.get(name), str | os.PathLike)}
    return dict.fromkeys(PLACES, ()) | stated if any(map(stated.get, PLACES)) else stated


def make_request(
    question: str,
    stated: Mapping[str, Any],
    history: History | None = None,
    *,
    defaults: Mapping[str, Any] | None = None,
    attached: Sequence[Upload] = (),
    check_path: Callable[[str], object] = lambda path: None,
) -> RunRequest:
    """With `history`, a question in a session is a follow-up, and this blocks.

    `check_path` sees each of `docs` before anything says whether it exists.
    """
    implied = dict(defaults or {})
    mode = MODES.get(str(stated.get("mode") or implied.get("mode")), MODES[DEFAULT_MODE])
    inherited = _inherited(history, stated.get("session"), mode) if history and mode.answers_questions else {}
    implied |= inherited
    if attached:
        implied["uploads"] = tuple(dict.fromkeys((*inherited.get("uploads", ()), *attached)))
        if mode.answers_questions:  # A file is private, unless the caller names a source with it.
            implied |= {"sources": (), "docs": inherited.get("docs", ())}
    if mode.reads == "encyclopedia":
        implied |= {"sources": (), "docs": archives_in(implied.get("docs", ()))}
    if not mode.has_roles:
        implied.pop("roles", None)
    options = implied | dict(stated)
    for path in options.get("docs", ()):
        check_path(path)
    return _checked(RunRequest.of(**options | {"question": question, "docs": _existing(options.get("docs", ()))}))


def with_worker_defaults(queued: RunRequest, defaults: Mapping[str, Any]) -> RunRequest:
    """A worker's own options fill in what a queued request left open."""
    stated = stated_options(queued.model_dump(exclude_unset=True))
    if queued.mode_spec.reads != "anything":
        stated = dict.fromkeys(PLACES, ()) | stated
    hosts = tuple(dict.fromkeys((*queued.allow_hosts, *defaults.get("allow_hosts", ()))))
    return RunRequest.of(**{**defaults, **stated, "allow_hosts": hosts})


def with_default_limits(request: RunRequest, max_iterations: int) -> RunRequest:
    mode = request.mode_spec
    agents = request.branches + mode.extra_agents + len(request.roles)
    defaults = {
        "max_steps": agents * request.branch_steps if mode.has_plan else max_iterations,
        "max_seconds": mode.max_seconds,
        "max_tokens": mode.max_tokens,
    }
    return request.model_copy(update={name: getattr(request, name) or value for name, value in defaults.items()})


def archives_in(docs: Sequence[str]) -> tuple[str, ...]:
    return tuple(path for path in docs if path.lower().endswith(".zim"))


def _inherited(history: History, session: object, mode: Mode) -> dict[str, Any]:
    """Above all, a conversation about private documents does not go online because an option was left out."""
    name = session.strip() if isinstance(session, str) else ""
    if not (name and (turns := history.recent(TURNS_KEPT, session=name))):
        return {}
    last = history.request(turns[0].run)
    inherited = {each: getattr(last, each) for each in INHERITED} | _inherited_places(history, name, last, mode)
    if last.max_cost:
        inherited["max_cost"] = last.max_cost / (last.renewals + 1)
    return inherited | {"earlier": tuple(turn.run for turn in reversed(turns) if turn.status not in LIVE)}


def _inherited_places(history: History, session: str, last: RunRequest, mode: Mode) -> dict[str, Any]:
    """A turn in a mode that reads less, such as wiki, does not change where the other turns search."""
    reads = ("anything", mode.reads)
    if last.mode_spec.reads not in reads:
        turns = history.recent(None, session=session)
        if run := next((turn.run for turn in turns if MODES[turn.mode].reads in reads), None):
            last = history.request(run)
        elif not (last.sources or last.has_documents):
            return {}
    return {name: getattr(last, name) for name in PLACES}


def _checked(request: RunRequest) -> RunRequest:
    mode = request.mode_spec
    if request.since and request.until and request.since > request.until:
        raise ConfigError("--since is later than --until.")
    has_encyclopedia = "wikipedia" in request.sources or archives_in(request.docs)
    if mode.reads == "encyclopedia" and (request.sources or request.has_documents) and not has_encyclopedia:
        raise ConfigError(f"{request.mode.title()} mode reads only Wikipedia, or a ZIM archive given as --docs.")
    if request.roles and not mode.has_roles:
        raise ConfigError("Roles belong to a team. Add --mode team.")
    if request.review_plan and not mode.has_plan:
        raise ConfigError("Only deep and team runs have a plan to review. Add --mode deep or --mode team.")
    return request


def _existing(docs: Sequence[str | os.PathLike[str]]) -> tuple[str, ...]:
    roots = [file_path(os.fspath(each)) for each in docs]
    for given, root in zip(docs, roots, strict=True):
        if not os.path.exists(root):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            raise ConfigError(f"There is no file or folder {given}. Check the path given as --docs.")
    return tuple(dict.fromkeys(str(root.resolve()) for root in roots))
