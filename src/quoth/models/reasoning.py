"""Reasoning that a model writes inside its reply, and replies that loop."""

import re

_TAG = r"(?:think|thinking|thought|reasoning|scratchpad)"
_TAGGED = re.compile(rf"<{_TAG}>(.*?)(?:</{_TAG}>|\Z)", re.DOTALL | re.IGNORECASE)
_LONE_CLOSE = re.compile(rf"</{_TAG}>", re.IGNORECASE)
_LABELLED = re.compile(r"\A\s*\**(?:Thought|Reasoning|思考)\s*\d*\**\s*[:：]\**", re.IGNORECASE)
_ANSWER_LABEL = re.compile(r"^\**(?:(?:Final )?Answer|(?:最终)?答案)\**\s*[:：]\**", re.IGNORECASE | re.MULTILINE)


def split_tagged(text: str) -> tuple[str, str]:
    """The text in tags such as <think>, and the rest. Works on a reply that is still arriving."""
    thoughts = _TAGGED.findall(text)
    # Some chat templates write the opening tag themselves, so only the closing one arrives.
    *before, rest = _LONE_CLOSE.split(_TAGGED.sub("", text))
    return "\n".join([*before, *thoughts]).strip(), rest.lstrip()


def split_reasoning(text: str) -> tuple[str, str]:
    """As `split_tagged`, and also for "Thought: ... Final Answer: ..."."""
    reasoning, rest = split_tagged(text)
    if opening := _LABELLED.match(rest):
        label = _ANSWER_LABEL.search(rest) or re.search(r"\n\n|\Z", rest)
        assert label
        reasoning, rest = f"{reasoning}\n{rest[opening.end() : label.start()]}".strip(), rest[label.end() :]
    elif label := _ANSWER_LABEL.match(rest):
        rest = rest[label.end() :]
    return reasoning, rest.lstrip()


def loop_start(text: str) -> int | None:
    """Where `text` began to repeat itself, if it ends by saying the same thing a fourth time."""
    tail = text[-80:]
    period = len(text) - len(tail) - text.rfind(tail, max(0, len(text) - 3000), -1)
    span = max(period * 3, 400)
    if len(text) < span + period or text[-span:] != text[-span - period : -period]:
        return None
    start = len(text) - span
    while start > period and text[start - 1] == text[start - 1 - period]:
        start -= 1
    return start
