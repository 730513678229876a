"""A scripted model behind the OpenAI wire format."""

import json
import re
import threading
from dataclasses import dataclass, field

from tests.support.server import Response


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments."""
    reasoning: str = ""
    finish: str = "stop"
    hang_up_after: int | None = None
    delay: float = 0


def call(name, **arguments):
    return Say(calls=[(name, arguments)])


class Asked:
    """One request, as the model sees it."""

    def __init__(self, request):
        self.body = request.json
        self.at = request.at
        self.messages = self.body["messages"]
        self.text = "\n".join(str(message.get("content") or "") for message in self.messages)
        self.last = self.messages[-1]["content"]
        self.tools = [tool["function"]["name"] for tool in self.body.get("tools", ())]
        shape = re.search(r'JSON only: \{"(\w+)"', self.messages[0]["content"])
        self.kind = shape[1] if shape else "step"

    @property
    def claims(self):
        return re.findall(r"^Claim \d+: (.*)", self.messages[1]["content"], re.MULTILINE)

    def mark(self, words):
        """The citation mark of the first passage in the prompt that holds these words."""
        for mark, text in re.findall(r"^(\[\d+\]) (.*(?:\n  .*)*)", self.text, re.MULTILINE):
            if words in text:
                return mark
        raise AssertionError(f"no passage in the prompt holds {words!r}")

    def cite(self, template):
        """The template with each {{words}} replaced by that mark."""
        return re.sub(r"\{\{(.*?)\}\}", lambda words: self.mark(words[1]), template)


def verdicts(*labels, answered=True, quote=""):
    """A judge that gives these verdicts in turn, and the last one to all further claims."""

    def judge(asked):
        given = [labels[min(place, len(labels) - 1)] for place in range(len(asked.claims))]
        listed = [{"claim": place, "verdict": label, "quote": quote} for place, label in enumerate(given, 1)]
        return {"verdicts": listed, "answered": answered}

    return judge


def judge_by(opinions, otherwise="supported"):
    """A judge that knows each claim by some of its words. An opinion is a verdict, or all the fields of one."""

    def opinion(claim):
        given = next((each for words, each in opinions.items() if words in claim), otherwise)
        return {"verdict": "supported"} | (given if isinstance(given, dict) else {"verdict": given})

    return lambda asked: {"verdicts": [{"claim": place, **opinion(each)} for place, each in enumerate(asked.claims, 1)]}


class ScriptedModel:
    """Each step takes the next reply of `script`, and the last one again when they run out.

    A reply is text (see `Asked.cite`), a Say, a JSON value, a Response, or a function from Asked to one of those.
    Requests for JSON are answered from `shapes`, by the first key that they ask for.
    """

    def __init__(self, server):
        self.script = []
        self.shapes = {"verdicts": verdicts("supported"), "repairs": {"repairs": []}}
        self.gate = lambda asked: None
        self.asked = []
        self.faults = []
        self.url = server.url + "/v1"
        server.add("/v1/chat/completions", self._answer)
        server.add("/v1/models", {"data": [{"id": "scripted"}, {"id": "other"}]})

    def will(self, *replies):
        self.script = list(replies)

    def hold(self, when=lambda asked: True):
        """Such requests get no reply until the event that this gives is set."""
        gate = threading.Event()
        self.gate = lambda asked: when(asked) and gate.wait(120) and None
        return gate

    def of_kind(self, kind):
        return [asked for asked in self.asked if asked.kind == kind]

    @property
    def steps(self):
        return self.of_kind("step")

    def _answer(self, request):
        self.asked.append(asked := Asked(request))
        try:
            reply = self.gate(asked) or self._next(asked)
            reply = reply(asked) if callable(reply) else reply
            if isinstance(reply, Response):
                return reply
            reply = Say(json.dumps(reply)) if isinstance(reply, dict | list) else reply
            reply = Say(reply) if isinstance(reply, str) else reply
            pieces = _stream(reply, asked.cite(reply.text), len(asked.text) // 4)
        except (AssertionError, LookupError) as fault:
            self.faults.append(fault)
            return refusal(400, "the script failed")
        return Response(pieces, headers={"Content-Type": "text/event-stream"}, delay=reply.delay)

    def _next(self, asked):
        if asked.kind != "step":
            return self.shapes[asked.kind]
        return self.script.pop(0) if len(self.script) > 1 else self.script[0]


def refusal(status, message, **headers):
    return Response({"error": {"message": message}}, status, {k.replace("_", "-"): v for k, v in headers.items()})


def _stream(say, text, prompt_tokens):
    def chunk(delta, finish=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        body = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": [choice]}
        return f"data: {json.dumps(body | more)}\n\n".encode()

    yield chunk({"role": "assistant", "reasoning_content": say.reasoning or None})
    for start in range(0, len(text), 12):
        if say.hang_up_after is not None and start >= say.hang_up_after:
            raise ConnectionError
        yield chunk({"content": text[start : start + 12]})
    for index, (name, arguments) in enumerate(say.calls):
        function = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        yield chunk({"tool_calls": [{"index": index, "id": f"call{index}", "type": "function", "function": function}]})
    if say.finish:
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 20, "total_tokens": prompt_tokens + 20}
        yield chunk({}, "tool_calls" if say.calls else say.finish, usage=usage)
        yield b"data: [DONE]\n\n"
