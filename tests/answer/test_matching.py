from quoth.answer.matching import LOOK_AHEAD, match_claims
from quoth.answer.parsing import parse
from quoth.answer.statements import statements
from quoth.runs.result import Claim


def places(answer, text, verdict="supported", passages=()):
    return list(match_claims(statements(parse(answer)), [Claim(text=text, verdict=verdict, passages=passages)]))


def test_a_mark_that_the_writer_only_typed_takes_no_claim():
    assert places("It is. [⚠ uncited] Fine. “It is not.” [⚠ uncited]", "“It is not.”", "uncited") == [2]


def test_of_equal_words_the_claim_is_the_one_with_its_mark_or_its_citation():
    assert places("## Oslo\n\nOslo [⚠ uncited]", "Oslo", "uncited") == [1]
    assert places("## Oslo\n\nOslo [4]", "Oslo", passages=(4,)) == [1]


def test_a_claim_is_found_after_any_number_of_statements_that_claim_nothing():
    assert places("## Part\n\n" * LOOK_AHEAD + "It grew [1].", "It grew.", passages=(1,)) == [LOOK_AHEAD]


def test_a_whole_row_stored_as_one_claim_belongs_to_each_cell():
    assert places("| A | B | C |\n|-|-|-|\n| Asia | 190 | Doubled [1] |", "Asia | 190 | Doubled") == [3, 4]
