"""The ReAct paper's protocol: `Thought 1:`, then `Action 1: Search[...]`. It needs no tool calling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.agents.conversation import Conversation, Step
from quoth.answer.marks import CITATION
from quoth.models.interface import Message, Prompt, Reply, ToolCall
from quoth.models.prompts import render
from quoth.models.reasoning import split_tagged
from quoth.tools.tool import Tool

STOPS = ("\nObservation", "\n观察")
CHINESE_ACTIONS = {"搜索": "search", "查找": "lookup", "完成": "finish", "结束": "finish", "阅读": "read"}

_LABEL = r"\**[ \t]*\d*\**[ \t]*[:：]\**[ \t]*"
_THOUGHT = re.compile(rf"^\W*(?:Thought|思考|想法){_LABEL}", re.IGNORECASE | re.MULTILINE)
_OBSERVATION = re.compile(rf"^\**(?:Observation|观察){_LABEL}", re.IGNORECASE | re.MULTILINE)
_ACTION = re.compile(
    rf"(?:(?:\**Action|行动|动作){_LABEL}\s*`?(\w+) ?[\[【(]"
    rf"|^[`* ]*(Search|Lookup|Finish|{'|'.join(CHINESE_ACTIONS)}) ?[\[【])",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class TextDialect:
    explained: bool = False
    """Whether the agent's own instructions teach the protocol."""
    constrained: bool = False
    """Whether the model can be held to the protocol's grammar."""

    def prompt(self, conversation: Conversation, tools: Sequence[Tool]) -> Prompt:
        messages: list[Message] = [render("opening", conversation=conversation)]
        for number, step in enumerate(conversation.steps, 1):
            shown = (conversation.show(result) for _, result in step.observations)
            observed = "\n\n".join(filter(None, (*shown, step.remarks)))
            messages += Reply(_before_observation(step.reply.text) or "..."), f"Observation {number}: {observed}"
        if not tools:
            messages[-1] = f"{messages[-1]}\n\n{render('conclude_text')}"
        instructions = conversation.instructions
        if not self.explained:
            instructions += "\n\n" + render("protocol", tools=[each.spec for each in tools])
        return Prompt(
            instructions, messages, stop=STOPS, pattern=_grammar(conversation, tools) if self.constrained else None
        )

    def draft(self, text: str) -> str:
        return self.parse(Reply(text)).answer

    def parse(self, reply: Reply) -> Step:
        text = _before_observation(reply.text)
        actions = list(_ACTION.finditer(text))
        thought = _THOUGHT.sub("", text[: actions[0].start()] if actions else text).strip() or reply.reasoning
        if not actions:
            if CITATION.search(text) and not _THOUGHT.match(text):
                return Step(thought=reply.reasoning, answer=text)
            return Step(thought=thought, feedback=render("protocol_complaint"))
        calls = []
        for action in actions:
            name = (action[1] or action[2]).lower()
            name, opener, rest = CHINESE_ACTIONS.get(name, name), action[0][-1], text[action.end() :]
            if name != "finish":
                reach = rest if rest.startswith("{") else rest.partition("\n")[0]  # Only JSON may run over lines.
                calls.append(ToolCall("", name, _argument(reach, opener)))
            elif not calls:  # After a look-up in the same reply, it could only be a guess at what that will show.
                answer = _argument(rest, opener)
                return Step(thought=thought, answer=answer, feedback="" if answer else render("protocol_complaint"))
        return Step(thought=thought, calls=tuple(calls))


def _grammar(conversation: Conversation, tools: Sequence[Tool]) -> str:
    step = len(conversation.steps) + 1
    # Until something was read, there is nothing to finish with.
    actions = [*(each.name.title() for each in tools), "Finish"] if conversation.in_view() or not tools else ["Search"]
    return rf"Thought {step}: [^\n]{{1,160}}\nAction {step}: ({'|'.join(actions)})\[[^\]\n]{{1,80}}\]"


def _before_observation(text: str) -> str:
    """A reply up to where the model began to make up its own observation."""
    return _OBSERVATION.split(split_tagged(text)[1])[0].strip()


def _argument(rest: str, opener: str) -> str:
    """What stands before the bracket that closes the action. Brackets inside it, such as citation marks, stay."""
    openers, closers = ("(", ")") if opener == "(" else ("[【", "]】")
    depth = 1
    for place, character in enumerate(rest):
        depth += (character in openers) - (character in closers)
        if not depth:
            return rest[:place].strip()
    return rest.strip()
