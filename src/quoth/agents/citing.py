"""Citations for an answer of a few words, which code picks."""

from quoth.agents.conversation import Conversation
from quoth.agents.spec import Answer
from quoth.answer.marks import citations
from quoth.answer.parsing import cited_ids
from quoth.claims.locate import locate
from quoth.evidence.index import MemoryIndex
from quoth.evidence.ranking import rank

CITED_FOR_THE_JUDGE = 4


async def cite_best_passages(answer: str, conversation: Conversation) -> Answer:
    """An answer such as "yes" may rest on several pages, so the judge is given the best of those that were read."""
    passages = conversation.in_view()
    if cited_ids(answer) or not passages:
        return Answer(answer)
    ids = {passage: passage_id for passage_id, passage in passages.items()}
    holder = locate(answer, conversation.question, passages)
    best = [ids[each.passage] for each in rank(f"{conversation.question} {answer}", MemoryIndex.of(passages.values()))]
    cited = list(dict.fromkeys([*(holder[:1] if holder else ()), *best]))[:CITED_FOR_THE_JUDGE]
    return Answer(f"{answer} {citations(sorted(cited))}")
