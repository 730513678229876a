"""What stands in a model's place when none is set up. It writes nothing: its answers are extracted from passages."""

from quoth.errors import ModelError
from quoth.models.interface import Listener, Prompt, Reply
from quoth.models.profiles import EXTRACTIVE
from quoth.runs.result import Usage


class ExtractiveModel:
    name = "local:extractive"
    profile = EXTRACTIVE

    def price(self, usage: Usage) -> float:
        return 0

    async def prepare(self, listener: Listener) -> None:
        """Which of the small models a run needs depends on its language, so they load when they are first used."""

    async def reply(self, prompt: Prompt, listener: Listener) -> Reply:
        raise ModelError("This needs a language model. Run `quoth setup`, or pass --model local:.")

    async def aclose(self) -> None:
        pass
