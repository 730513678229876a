"""For a small model: few passages, one example, and a reply of one line.

A small model chooses badly between actions, so it is not asked to. It answers; and if that answer was refused, it
words one more search.
"""

import json
from collections.abc import Sequence

from quoth.agents.conversation import Conversation, Step, interleave
from quoth.models.interface import Message, Prompt, Reply, ToolCall
from quoth.models.prompts import render
from quoth.tools.tool import Tool

PASSAGES = 5
MAX_TOKENS = 40
SEARCH = "Search: "


class BriefDialect:
    def prompt(self, conversation: Conversation, tools: Sequence[Tool]) -> Prompt:
        newest_first = map(conversation.ids_in_view, reversed(conversation.results()))
        passages = [conversation.passages[each] for each in interleave(newest_first)[:PASSAGES]]
        searching = bool(tools and conversation.steps and conversation.steps[-1].feedback)
        # Both kinds of prompt start alike, so that the engine's prefix cache serves the second.
        task = render("brief_task", question=conversation.question, passages=passages, searching=searching)
        example, example_answer = render("brief_example").split("\nAnswer: ")
        pattern = rf"{SEARCH}[^\n]{{3,80}}" if searching else None
        messages: list[Message] = [example, Reply(example_answer), task]
        return Prompt(render("brief"), messages, stop=["\n"], pattern=pattern, max_tokens=MAX_TOKENS)

    def draft(self, text: str) -> str:
        """Nothing: a guess must not be seen before code has found it in a passage."""
        return ""

    def parse(self, reply: Reply) -> Step:
        if reply.text.startswith(SEARCH):
            call = ToolCall("", "search", json.dumps({"queries": [reply.text.removeprefix(SEARCH)]}))
            return Step(thought="No passage holds an answer yet, so search in other words.", calls=(call,))
        return Step(answer=reply.text.strip() or "unknown")
