"""The answers that a capable model wrote in real jobs, with their passages rebuilt from its prompts."""

import contextlib
import re
from dataclasses import dataclass, replace

from bench.common import records
from quoth.answer.statements import statements
from quoth.answer.tidying import read_draft
from quoth.claims.provenance import inputs_of
from quoth.errors import ToolError
from quoth.evidence.passage import OUTPUT, Passage
from quoth.evidence.sentences import sentences

EVIDENCE = re.compile(r"^<evidence>\n(.*?)\n</evidence>", re.MULTILINE | re.DOTALL)
ENTRY = re.compile(r"^(Source:|Section:|\[\d+\]) (.*(?:\n  .*)*)", re.MULTILINE)
SOURCE = re.compile(r"(?:(?P<title>.*?) \| )??(?P<url>(?:https?|file|calculation):\S+)(?: \| (?P<facts>.*))?")
SECTION = re.compile(r"(?P<section>.*?)(?:(?:^|, )page (?P<page>\d+))?")
WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{3,}")


@dataclass(frozen=True)
class Answer:
    name: str
    question: str
    draft: str
    passages: dict[int, Passage]

    @property
    def statements(self):
        return statements(read_draft(self.draft, [each.url for each in self.passages.values()]))


def answers(data):
    calls = (each for each in records(data / "model_written" / "calls.jsonl") if each["kind"] == "answer")
    for number, call in enumerate(calls, 1):
        question = re.search(r"^Question: (.*)", call["shown"], re.MULTILINE)[1]
        yield Answer(f"{number} (job {call['job']})", question, call["reply"], passages_in(call["shown"], question))


def passages_in(shown, question):
    passages, source, place = {}, {}, {}
    for label, text in ENTRY.findall("\n".join(EVIDENCE.findall(shown))):
        if label == "Source:":
            source, place = _source(text), {}
        elif label == "Section:":
            section, page = SECTION.fullmatch(text).groups()
            place = {"section": section, "page": page and int(page)}
        else:
            number = int(label[1:-1])
            passage = Passage(text.replace("\n  ", "\n"), position=number, **source, **place)
            passages[number] = _with_inputs(passage, passages, question) if passage.kind == "calculation" else passage
    return dict(sorted(passages.items()))


def nearest_sentence(text, passages):
    """The sentence or row that shares most words and numbers with the text."""
    wanted = set(WORD.findall(text.lower()))
    found = (each for passage in passages for line in passage.stated.splitlines() for each in sentences(line))
    return max(found, key=lambda each: len(wanted & set(WORD.findall(each.lower()))), default="")


def _source(line):
    title, url, facts = SOURCE.match(line).groups("")
    author, published = re.fullmatch(r"(.*?)(?:(?:^| \| )(\d{4}[-\d]*))?", facts).groups()
    kind = "calculation" if url.startswith("calculation:") else "text"
    return {"title": title, "url": url, "author": author or None, "published": published, "kind": kind}


def _with_inputs(calculation, earlier, question):
    """A prompt does not say what a calculation rests on, so it is worked out as the tool does."""
    code = calculation.text.rpartition(OUTPUT)[0]
    opened = [int(each) for each in re.findall(r"\b(?:table|passage)\((\d+)\)", code)]
    with contextlib.suppress(ToolError):
        opened = inputs_of(code, opened, earlier, question)
    return replace(calculation, inputs=tuple(opened))
