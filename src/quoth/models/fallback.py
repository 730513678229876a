"""An ordered list of models, of which the first that works is used."""

from collections.abc import Sequence

from quoth.errors import ModelDown, ProfileChanged
from quoth.models.interface import Listener, Model, Prompt, Reply
from quoth.runs.events import Notice
from quoth.runs.result import Usage


class FallbackModel:
    """One run's list. It never goes back, so that a conversation changes its model as seldom as can be."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._models = list(models)
        self.profile = models[0].profile
        """What the run's agents are set up for. It changes only with a `ProfileChanged`."""

    @property
    def name(self) -> str:
        return self._models[0].name

    def price(self, usage: Usage) -> float | None:
        return self._models[0].price(usage)

    async def prepare(self, listener: Listener) -> None:
        while True:
            model = self._models[0]
            try:
                return await model.prepare(listener)
            except ModelDown as error:
                self._fall_back(model, error, listener)

    async def reply(self, prompt: Prompt, listener: Listener) -> Reply:
        while True:
            await self.prepare(listener)
            if (model := self._models[0]).profile != self.profile:
                self.profile = model.profile
                raise ProfileChanged
            try:
                return await model.reply(prompt, listener)
            except ModelDown as error:
                self._fall_back(model, error, listener)

    async def aclose(self) -> None:
        """The models are shared, and closed by their owner."""

    def _fall_back(self, model: Model, error: ModelDown, listener: Listener) -> None:
        if self._models == [model]:
            raise error
        if model in self._models:  # Another agent may have met the same failure already.
            self._models.remove(model)
            listener.emit(Notice(text=f"{error} Going on with {self.name}."))
