"""The roles of a team, and the tools that they may name."""

from collections.abc import Sequence

from quoth.errors import ConfigError
from quoth.runs.request import Role
from quoth.tools.toolbox import BUILT_IN_NAMES

USUAL_ROLES = ("coordinator", "researcher", "analyst", "writer")


def check_roles(roles: Sequence[Role], custom_tools: Sequence[str]) -> None:
    known = (*BUILT_IN_NAMES, *custom_tools)
    for role in roles:
        if unknown := [name for name in role.tools or () if name not in known]:
            raise ConfigError(f"A role names the tool {unknown[0]!r}. The tools are: {', '.join(known)}.")
        if role.tools and role.name in ("coordinator", "writer"):
            advice = "Give them to the researcher, the analyst or a new role."
            raise ConfigError(f"The {role.name} calls no tools. {advice}")
        if role.name not in USUAL_ROLES and not role.instructions.strip():
            raise ConfigError(f"The new role {role.name!r} needs instructions.")
