"""Tools take turns at one script, and the world says what each did."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from statistics import median

from bench.common import heading, row
from bench.peers.runs import Run, ask
from bench.peers.tools import Tool
from bench.world.process import World
from bench.world.scripts import Script
from bench.world.trial import Trial

COLUMNS = {
    "Last word s": ".2f",
    "End s": ".2f",
    "Calls": "g",
    "In sequence": "g",
    "Prompt characters": ",.0f",
    "Pages": "g",
    "Facts found": ".0%",
    "Answer characters": ",.0f",
    "CPU s": ".2f",
    "Peak MB": ",.0f",
}


@dataclass(frozen=True)
class Figures:
    last_word: float
    end: float
    """For quoth, the checked answer."""
    calls: float
    calls_in_sequence: float
    prompt_characters: float
    pages: float
    """Those that had arrived when the model was asked for the answer."""
    facts_found: float
    """The share of the script's facts that reached the model, and so the answer."""
    answer_characters: float
    """Without citation marks."""
    cpu_seconds: float
    megabytes: float


def compare(tools: Sequence[Tool], script: Script, world: World, repeats: int) -> dict[str, list[Figures]]:
    world.prepare(script)
    rounds: dict[str, list[Figures]] = {tool.name: [] for tool in tools if script in tool.scripts}
    for _ in range(repeats):
        for tool in (tool for tool in tools if tool.name in rounds):
            rounds[tool.name].append(_measure(tool, script, world))
    return rounds


def medians(rounds: Mapping[str, Sequence[Figures]]) -> dict[str, Figures]:
    return {name: Figures(*map(median, zip(*map(astuple, rows), strict=True))) for name, rows in rounds.items()}


def print_table(title: str, by_tool: Mapping[str, Figures]) -> None:
    heading(title, *COLUMNS)
    for name, figures in by_tool.items():
        row(name, *map(format, astuple(figures), COLUMNS.values()))


def _measure(tool: Tool, script: Script, world: World) -> Figures:
    run = ask(tool, script, world)
    trial = world.end_trial()
    if flaw := _flaw(tool, script, run, trial):
        raise SystemExit(f"FAILED: {tool.name}, {script.name}: {flaw}")
    # A process that stays says itself when the question that counts began and ended.
    clocks = vars(run) | run.last_line.get("clocks", {})
    return Figures(
        last_word=trial.answer.ended - clocks["started"],
        end=clocks["ended"] - clocks["started"],
        calls=len(trial.calls),
        calls_in_sequence=trial.calls_in_sequence,
        prompt_characters=trial.prompt_characters,
        pages=trial.pages_before(trial.answer.started),
        facts_found=script.share_found_in(run.answer),
        answer_characters=len(re.sub(r" ?\[\d+\]", "", run.answer.strip())),
        cpu_seconds=clocks["cpu_seconds"],
        megabytes=run.megabytes,
    )


def _flaw(tool: Tool, script: Script, run: Run, trial: Trial) -> str | None:
    """Why the figures would mean nothing. A peer may miss a fact; quoth has to find and support every one."""
    if trial.faults:
        return f"it left the script: {trial.faults}"
    if not (run.answer and trial.answer):
        return f"it gave no answer; {run.complaint}"
    if tool.is_peer:
        return None
    doubted = [claim for claim in run.result["claims"] if claim["verdict"] != "supported"]
    if doubted or not run.result["claims"] or script.share_found_in(run.answer) < 1:
        return f"it doubts {doubted} in the answer {run.answer!r}"
    return None
