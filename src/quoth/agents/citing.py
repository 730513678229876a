"""Short answers, whose citations code picks."""

import re
from collections.abc import Sequence

from quoth.agents.conversation import Conversation
from quoth.answer.marks import citations
from quoth.answer.parsing import cited_ids
from quoth.claims.locate import locate
from quoth.evidence.index import MemoryIndex
from quoth.evidence.markdown import escape
from quoth.evidence.ranking import rank
from quoth.evidence.sentences import sentences
from quoth.evidence.terms import key_terms, share_held, terms

CITED_FOR_THE_JUDGE = 4
CLOSEST_PASSAGES = 2
CLOSEST_SENTENCES = 2


def answer_with_quotes(answer: str, conversation: Conversation) -> str:
    """A small model's answer stands only with the sentence that holds it. Without one, there is no answer."""
    answer = " ".join(re.sub(r"\[\d+\]", "", answer).split()).strip(" .*")
    answer = re.sub(r'^"([^"]*)"$', r"\1", answer)
    if not (found := locate(answer, conversation.question, conversation.in_view())):
        return ""
    return f"**{escape(answer)}** [{found[0]}]\n\n{_quoted(*found)}"


def answer_or_closest_quotes(answer: str, conversation: Conversation) -> str:
    """For a part of a report, whose question seldom has a short answer."""
    return answer_with_quotes(answer, conversation) or closest_quotes(conversation)


def closest_quotes(conversation: Conversation) -> str:
    quotations = []
    for passage_id, passage in list(conversation.in_view().items())[:CLOSEST_PASSAGES]:
        prose = [each for each in sentences(passage.text) if len(each) > 30 and each.endswith((".", "。"))]
        asked = key_terms(conversation.question, passage.language)
        best = sorted(prose, key=lambda each: -share_held(asked, terms(each, passage.language)))[:CLOSEST_SENTENCES]
        quotations.append(_quoted(passage_id, [each for each in prose if each in best]))
    return "\n\n".join(filter(None, quotations))


def _quoted(passage_id: int, quoted: Sequence[str]) -> str:
    return "\n>\n".join(f"> {escape(sentence)} [{passage_id}]" for sentence in quoted)


def cite_best_passages(answer: str, conversation: Conversation) -> str:
    """An answer such as "yes" may rest on several pages, so the judge is given the best of those that were read."""
    passages = conversation.in_view()
    if cited_ids(answer) or not passages:
        return answer
    ids = {passage: passage_id for passage_id, passage in passages.items()}
    holder = locate(answer, conversation.question, passages)
    best = [ids[each.passage] for each in rank(f"{conversation.question} {answer}", MemoryIndex.of(passages.values()))]
    cited = list(dict.fromkeys([*(holder[:1] if holder else ()), *best]))[:CITED_FOR_THE_JUDGE]
    return f"{answer} {citations(sorted(cited))}"
