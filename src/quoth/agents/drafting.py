"""Showing an answer while it is being written."""

import re
from collections.abc import Callable

from quoth.answer.marks import CITATION
from quoth.models.reasoning import loop_start
from quoth.runs.events import Event, Retracted, Text

# Until it cites something or grows this long, a reply may still turn out to be the thought before a tool call.
CERTAIN_LENGTH = 300

_CITED_END = re.compile(rf"{CITATION.pattern}(?:[.。]| ?\||(?=\n|\Z)|(?= [A-Z]))")


class Draft:
    """Without `on_draft` it is a note for another agent, and is not shown."""

    def __init__(
        self, emit: Callable[[Event], None], answer_in: Callable[[str], str], on_draft: Callable[[str], None] | None
    ) -> None:
        self._emit = emit
        self._answer_in = answer_in
        self._on_draft = on_draft
        self._shown = ""

    def on_text(self, reply_text: str) -> bool:
        """Takes the reply so far. False once the model has begun to repeat itself."""
        loop = loop_start(reply_text)
        if self._on_draft:
            answer = self._answer_in(reply_text[:loop])
            if self._shown or len(answer) > CERTAIN_LENGTH or CITATION.search(answer):
                self.show(answer)
                self._on_draft(answer)
        return loop is None

    def finished_part(self) -> str:
        """The draft up to its last sentence that has its citation."""
        return self._shown[: max((each.end() for each in _CITED_END.finditer(self._shown)), default=0)]

    def show(self, answer: str) -> None:
        if not self._on_draft:
            return
        if not answer.startswith(self._shown):
            self._emit(Retracted())
            self._shown = ""
        if piece := answer[len(self._shown) :]:
            self._emit(Text(text=piece))
        self._shown = answer
