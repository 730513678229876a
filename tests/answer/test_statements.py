import pytest

from quoth.answer.nodes import text_node
from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.answer.tidying import read_draft
from quoth.evidence.markdown import escape


def cut(draft):
    return [(each.text, each.ids) for each in statements(read_draft(draft))]


def texts(draft):
    return [text for text, _ in cut(draft)]


@pytest.mark.parametrize("marks", ["[3][7]", "[3, 7]", "【3】【7】", "[^3][^7]", "[3] [7]", "[Source 3; 7]"])
def test_citations_in_any_spelling_before_or_after_the_stop(marks):
    assert cut(f"It grew {marks}. It fell. {marks} Done") == [("It grew.", (3, 7)), ("It fell.", (3, 7)), ("Done", ())]


@pytest.mark.parametrize(
    "draft",
    [
        "Dr. J. Smith of the U.S. Navy said “Go. Now.” at 3.5 knots, e.g. on Jan. 5 [1].",
        "Im 3. Quartal stieg er z. B. am 3. Okt. stark [1].",
        "Norwind Inc. CEO Doe left [1].",
        "It grew\nin 2023 [1].",
        "**收入增长。**[1]",
        "他说「走吧。现在。」[1]",
        "It is in C:\\\\[1].",
    ],
)
def test_one_cited_sentence_is_one_statement(draft):
    assert [ids for _, ids in cut(draft)] == [(1,)]


def test_inches_open_no_quotation():
    assert len(cut('One has a 13" screen [1]. The other has a 15" screen [2].')) == 2


def test_chinese_sentences():
    assert cut("它增长了[1]。它下降了。[2]") == [("它增长了。", (1,)), ("它下降了。", (2,))]


def test_code_is_a_statement_and_an_index_in_it_is_no_citation():
    assert cut("Use `a[1]` here [2].\n\n```\nb[3]. C\n```\n[4]") == [("Use `a[1]` here.", (2,)), ("b[3]. C", (4,))]


def test_list_items_carry_their_lead_in():
    lead, item = statements(parse("Its plants are in:\n\n1. Odense [1]"))
    assert (lead.is_label, item.text, item.context) == (True, "Odense", "Its plants are in:")


def test_a_cell_is_read_with_its_labels_and_its_own_citation():
    table = "| Firm | Rent | Term |\n|-|-|-|\n| Acme | 900 [1] | 2 years [2] |"
    assert cut(table)[3:] == [("Acme › Rent: 900", (1,)), ("Acme › Term: 2 years", (2,))]


def test_a_row_label_too_long_to_read_with_each_cell_is_a_statement():
    assert any("Paris" in text for text in texts(f"| A | B |\n|-|-|\n| {'long ' * 400} Paris | 5 |"))


def test_escaped_text_reads_as_it_was():
    text = "a*b* [1] <i> `c` _d_ snake_case &amp; |"
    assert cut(escape(text) + " x") == [(text + " x", ())]


@pytest.mark.parametrize(
    ("draft", "number"),
    [
        ("42.", "42"),
        ("1998. [1]", "1998"),
        ("60. That is the notice in days [1].", "60"),
        ("2019. It opened [1].\n2023. It closed [1].", "2023"),
        ("1. It opened [1].\n2023. It closed [1].", "2023"),
        ("## 60. That is the notice", "60"),
        ("The result was (5) million [1].", "(5)"),
        ("| Year | Result |\n|-|-|\n| 2020 | (1) million |", "(1)"),
    ],
)
def test_a_number_that_counts_nothing_is_checked(draft, number):
    assert number in " ".join(texts(draft))


def test_numbers_that_only_count_are_not_claimed():
    draft = "## 1. Plan\n\n1. Stop\n\nThen:\n\n2. Start\n\n## 2. Risks\n\nIt is (1) slow and (2) dear."
    assert texts(draft) == ["Plan", "Stop", "Then:", "Start", "Risks", "It is slow and dear."]


def test_rewording_keeps_apart_what_counts_and_what_is_claimed():
    counted, claimed = statements(parse("(1) It is slow.\n\nIt made (5) million."))
    assert counted.reworded((text_node("(1) It is fast."),)).words == "It is fast."
    assert claimed.reworded((text_node("It made (6) million."),)).words == "It made (6) million."


def test_struck_words_do_not_read_as_standing():
    assert texts("Pets are ~~not~~ allowed for ~~900~~950.") == ["Pets are ~~not~~ allowed for ~~900~~950."]


def test_a_citation_does_not_join_two_numbers():
    assert texts("It was 5 [1]20 days ago.") == ["It was 5 20 days ago."]
