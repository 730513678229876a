"""What holds for any Markdown. HYPOTHESIS_EXAMPLES=20000 makes a long search of it."""

import html
import os
import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from quoth.answer.dialect import tokens
from quoth.answer.matching import match_claims
from quoth.answer.nodes import Node, cite_nodes, text_node, walk
from quoth.answer.parsing import parse
from quoth.answer.rendering import render
from quoth.answer.statements import rewritten, statements
from quoth.answer.tidying import read_draft
from quoth.runs.result import Claim
from tests.answer.drafts import WORD, drafts

examples = settings(max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", "80")))
VIEWER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def visible(markdown):
    """What an ordinary viewer shows, with the number at which it starts a list."""
    page = re.sub(r'<ol start="(\d\d+)">', r" \1 ", VIEWER.render(markdown))
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def letters(text):
    """Without what counts or cites: a digit alone."""
    return Counter(re.findall(r"[^\W\d_]", text)) + Counter(WORD.findall(text))


@examples
@given(drafts())
def test_no_visible_word_escapes_the_check(draft):
    for tree in (parse(draft, is_draft=True), read_draft(draft)):
        answer = render(tree)
        assert not letters(visible(answer)) - letters(" ".join(each.text for each in statements(tree)))
        assert not any(node.kind == "mark" for node in walk(parse(answer)))
        assert not re.search(
            r"<(?!/?(?:p|h\d|[uo]l|li|blockquote|pre|code|[hb]r|t\w+|strong|em|s)\b)", VIEWER.render(answer)
        )


@examples
@given(drafts())
def test_the_tree_renders_back_to_the_same_text(draft):
    for tree in (parse(draft), parse(draft, is_draft=True), read_draft(draft)):
        answer = render(tree)
        assert parse(answer) == tree
        assert render(parse(answer)) == answer


@examples
@given(drafts())
def test_no_word_is_lost_added_or_moved(draft):
    answer = render(parse(draft, is_draft=True))
    # No viewer shows what follows a fence on its line.
    hidden = {word for token in tokens(draft) if token.type == "fence" for word in WORD.findall(token.info)}
    assert WORD.findall(visible(answer)) == [word for word in WORD.findall(draft) if word not in hidden]
    assert render(parse(answer, is_draft=True)) == answer


@examples
@given(drafts(), st.lists(st.sampled_from([None, "supported", "uncited", "advice"]), min_size=1, max_size=5))
def test_each_claim_is_found_again_after_marks_are_added(draft, verdicts):
    tree = read_draft(draft)
    said, claims, contents = statements(tree), {}, {}
    texts = Counter(each.text for each in said)
    for each in said:
        # Of two equal statements without a mark, nothing tells which was the claim.
        verdict = verdicts[each.place % len(verdicts)] or ("supported" if texts[each.text] > 1 else None)
        if verdict == "supported":
            contents[each.place] = each.content if each.ids else (*each.content, text_node(" "), *cite_nodes([9]))
            claims[each.place] = Claim(id=each.place, text=each.text, verdict=verdict, passages=each.ids or (9,))
        elif verdict:
            contents[each.place] = (*each.content, text_node(" "), Node(kind="mark", verdict=verdict))
            claims[each.place] = Claim(id=each.place, text=each.text, verdict=verdict, passages=each.ids)
    again = statements(parse(render(rewritten(tree, contents))))
    assert len(again) == len(said)
    assert match_claims(again, list(claims.values())) == claims
