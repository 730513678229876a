"""The modes, as data. A new mode is one function in `agents/` and one row here."""

from typing import Literal, NamedTuple


class Mode(NamedTuple):
    function: str
    """As `module:name`, so that only the mode in use is imported."""
    description: str
    max_seconds: int
    max_tokens: int
    reads: Literal["anything", "encyclopedia", "citations"] = "anything"
    """With `citations`, the question is the address of a report, and only what that cites is read."""
    default_sources: tuple[str, ...] = ("web",)
    writer: str = "researcher"
    """The agent whose draft the user sees."""
    has_plan: bool = False
    has_roles: bool = False
    extra_agents: int = 0
    """How many agents may take steps besides the researchers of the plan."""
    needs_generation: bool = True
    """Whether, with no model set up, it needs the embedded one. The other modes then work by extraction."""

    @property
    def answers_questions(self) -> bool:
        return self.reads != "citations"


MODES = {
    "standard": Mode("quoth.agents.standard:standard", "a checked answer", 1800, 1_000_000, needs_generation=False),
    "deep": Mode(
        "quoth.agents.deep:deep", "a plan, then a report", 3600, 2_000_000,
        writer="writer", has_plan=True, extra_agents=2,
    ),
    "team": Mode(
        "quoth.agents.team:team", "a report with analysis", 3600, 3_000_000,
        writer="writer", has_plan=True, has_roles=True, extra_agents=4,
    ),
    "wiki": Mode(
        "quoth.agents.wiki:wiki", "Wikipedia only", 1800, 500_000,
        reads="encyclopedia", default_sources=("wikipedia",),
    ),
    "verify": Mode(
        "quoth.agents.verify:verify", "check somebody else's report", 3600, 3_000_000,
        reads="citations", default_sources=(), needs_generation=False,
    ),
}  # fmt: skip
DEFAULT_MODE = "standard"
QUESTION_MODES = {name: mode for name, mode in MODES.items() if mode.answers_questions}
