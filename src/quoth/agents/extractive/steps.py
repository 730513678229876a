"""The loop's steps when no language model takes them, and the gate on a small model's answer."""

import json
from dataclasses import replace

from quoth.agents.conversation import Conversation, Step, interleave
from quoth.agents.extractive.candidates import is_same_answer
from quoth.agents.extractive.reader import Reader, Reading
from quoth.agents.spec import Answer
from quoth.claims.locate import locate
from quoth.evidence.index import label_terms
from quoth.evidence.terms import key_terms, proper_names, terms, words
from quoth.models.interface import ToolCall
from quoth.tools.results import Searched

READ = 5
MAX_NAMES = 2
# A passage that lacks fewer of the question's words than this leaves nothing to look for elsewhere.
MIN_LACKING = 2


async def next_step(reader: Reader, conversation: Conversation, can_search: bool) -> Step:
    """Answer, unless the user has added something, or the first passages only lead to a name."""
    question = " ".join([conversation.question, *conversation.steering])
    searched = {query.text for each in conversation.effects(Searched) for query in each.queries}
    if can_search and conversation.steering and " ".join(question.split()) not in searched:
        return _search("Search again with what the user added.", [question])
    reading = await _read(reader, question, conversation)
    if can_search and searched and not (reading.is_sure or conversation.steps) and (leads := _leads(question, reading)):
        thought = f"The best passage does not settle it, but names {' and '.join(leads)}. Search for that."
        return _search(thought, list(leads.values()))
    if reading.quotes and not (reading.is_sure or conversation.steering):
        followed = (query.text for each in conversation.effects(Searched)[1:] for query in each.queries)
        reading = await reader.add_second_hop(reading, list(followed))
    answer = reading.as_answer()
    return Step(thought=_conclusion(reading), answer=answer.text, is_only_quotes=answer.is_only_quotes, is_final=True)


async def gated(reader: Reader, answer: str, conversation: Conversation, *, may_send_back: bool = False) -> Answer:
    """A small model's answer is stated only if it is the one that passes the gate. If not, the sources are quoted."""
    is_first_try = not any(step.feedback for step in conversation.steps)
    if may_send_back and is_first_try and not locate(answer, conversation.question, conversation.in_view()):
        return Answer("")
    reading = await _read(reader, conversation.question, conversation)
    is_agreed = reading.likely and is_same_answer(answer, reading.likely.text)
    return (reading if is_agreed else replace(reading, is_sure=False)).as_answer()


async def _read(reader: Reader, question: str, conversation: Conversation) -> Reading:
    """The best passages of each search, the latest search's first if the user steered it."""
    results = conversation.results()
    rankings = map(conversation.ids_in_view, reversed(results) if conversation.steering else results)
    best = interleave(rankings)[: READ + 2 * (len(results) > 1)]
    return await reader.read(question, {each: conversation.passages[each] for each in best})


def _leads(question: str, reading: Reading) -> dict[str, str]:
    """Names in the best sentence, each with a query for what the question asks and that passage lacks."""
    if not reading.quotes:
        return {}
    best = reading.quotes[0].of(reading.passages)
    held, asked = best.terms + label_terms(best), terms(question, best.language)
    wanted = set(key_terms(question, best.language))
    lacking = [
        word for word in words(question) if (term := terms(word, best.language)).strip() in wanted and term not in held
    ]
    names = [name for name in dict.fromkeys(proper_names(best.text)) if terms(name, best.language) not in asked]
    names = [name for name in names if " " in name or (reading.likely and name == reading.likely.text)]
    names.sort(key=lambda name: not (reading.likely and is_same_answer(name, reading.likely.text)))
    return {name: f"{name} {' '.join(lacking)}" for name in names[:MAX_NAMES]} if len(lacking) >= MIN_LACKING else {}


def _search(thought: str, queries: list[str]) -> Step:
    return Step(thought=thought, calls=(ToolCall("", "search", json.dumps({"queries": queries})),))


def _conclusion(reading: Reading) -> str:
    if reading.is_sure:
        return "Two readers find the same answer, in a passage that fits the question."
    return (
        "No short answer is certain, so quote the best sentences."
        if reading.quotes
        else "No passage is on the subject."
    )
