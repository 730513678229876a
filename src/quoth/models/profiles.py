"""A model's capabilities. Agents are configured from these, never from the model's name."""

from dataclasses import dataclass
from typing import Literal

# Models sold as 4B have from 3.8 billion parameters.
LARGE_PARAMETERS = 3_500_000_000


@dataclass(frozen=True)
class Profile:
    tools: Literal["native", "text", "none"]
    """How it states an action. With `none`, code chooses the actions and the model gives only short answers."""
    can_write: bool
    """Whether it can plan, analyse and write cited prose."""
    can_judge: bool
    can_generate: bool = True
    """False where there is no language model at all, and code takes every step."""
    is_embedded: bool = False
    """Whether quoth runs it itself. It then has weights to load, and its reply can be held to a pattern."""
    max_observation: int | None = None
    max_prompt: int | None = None
    """In characters, as is `max_observation`. Without one, the provider says when a prompt is too long."""
    max_reply_tokens: int | None = None


REMOTE = Profile("native", can_write=True, can_judge=True)
LARGE_EMBEDDED = Profile(
    "text", can_write=True, can_judge=True, is_embedded=True, max_prompt=60_000, max_reply_tokens=3000
)
# Its verdicts are little better than chance, and it reads about 50 tokens a second on two cores.
SMALL_EMBEDDED = Profile(
    "none", can_write=False, can_judge=False, is_embedded=True, max_observation=4200, max_prompt=16_000,
    max_reply_tokens=300,
)  # fmt: skip
EXTRACTIVE = Profile("none", can_write=False, can_judge=False, can_generate=False, max_observation=6000)


def embedded_profile(parameters: int) -> Profile:
    return LARGE_EMBEDDED if parameters >= LARGE_PARAMETERS else SMALL_EMBEDDED
