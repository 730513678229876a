"""The provider's own tool calls."""

import json
import re
from collections.abc import Sequence

from quoth.agents.conversation import Conversation, Step
from quoth.evidence.display import show_passages
from quoth.models.interface import Message, Prompt, Reply, ToolCall, ToolMessage
from quoth.models.prompts import render
from quoth.models.reasoning import split_reasoning
from quoth.tools.tool import Tool

# A server that does not know a model's template leaves its tool calls in the text.
_CALL_IN_TEXT = re.compile(r'(?:<tool_call>|\A(?:```(?:json)?)?)\s*\[?\s*(?=\{\s*"name")')


class NativeDialect:
    def prompt(self, conversation: Conversation, tools: Sequence[Tool]) -> Prompt:
        if not tools:
            # One turn, with no call in it: some providers refuse past calls without tools, and some models copy them.
            return Prompt(
                conversation.instructions,
                [render("conclude", conversation=conversation, evidence=show_passages(conversation.in_view()))],
            )
        messages: list[Message] = [render("opening", conversation=conversation)]
        for step in conversation.steps:
            messages.append(step.reply)
            for call, result in step.observations:
                shown = conversation.show(result)
                messages.append(ToolMessage(call, shown) if step.reply.calls else shown)
            messages += [step.remarks] if step.remarks else []
        return Prompt(conversation.instructions, messages, [tool.spec for tool in tools])

    def draft(self, text: str) -> str:
        return split_reasoning(text)[1].partition("<tool_call>")[0]

    def parse(self, reply: Reply) -> Step:
        reasoning, text = split_reasoning(reply.text)
        thought = reply.reasoning or reasoning
        if reply.calls:
            return Step(thought=text or thought, calls=reply.calls)
        if calls := _calls_in(text):
            return Step(thought=_CALL_IN_TEXT.split(text)[0].strip() or thought, calls=calls)
        return Step(thought=thought, answer=text, feedback="" if text.strip() else "Call a tool, or write the answer.")


def _calls_in(text: str) -> tuple[ToolCall, ...]:
    calls = []
    for start in _CALL_IN_TEXT.finditer(text):
        try:
            call, _ = json.JSONDecoder().raw_decode(text, start.end())
        except ValueError:
            continue
        if (arguments := call.get("arguments", call.get("parameters"))) is not None:
            as_text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            calls.append(ToolCall("", str(call["name"]), as_text))
    return tuple(calls)
