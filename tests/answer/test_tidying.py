import pytest

from quoth.answer.tidying import tidy

ANSWER = "## Rent\n\nIt is 900 euros [1].\n\n- Due monthly [2]"
CODE = "```ini\nrent = 900\n```"
CLAUSE = "Pets are not allowed in the flat"
CHAPTER = "## Costs\n\n### Rent\n\nIt is 900 [1].\n\n### Deposit\n\n| A | B |\n|---|---|\n| Sum | 1,800 [1] |"
OTHER = "## Notice\n\nIt is three months [2]."


def joined(*blocks):
    return "\n\n".join(blocks)


@pytest.mark.parametrize(
    "form",
    ["```markdown\n{}\n```", "```\n{}\n```", "~~~ MD\n{}\n~~~\n", "````text\r\n{}\r\n````", "```md\n{}"],
)
def test_a_fence_around_the_whole_answer_goes(form):
    assert tidy(form.format(ANSWER)) == ANSWER


def test_code_inside_that_fence_stays_code_and_words_after_it_stay_words():
    assert tidy(f"```markdown\n{ANSWER}\n\n{CODE}\n```") == joined(ANSWER, CODE)
    assert tidy(f"```markdown\n{ANSWER}\n```\n\nThat is all.") == joined(ANSWER, "That is all.")
    assert tidy("```\n它增长了【1】。\n```") == "它增长了[1]。"


@pytest.mark.parametrize("code", [CODE, "```\nx = [1, 2]\nprint(x[1])\n```", "```\na [1]\n```\n\nOr:\n\n```\nb\n```"])
def test_an_answer_that_is_code_keeps_its_fence(code):
    assert tidy(code) == code


def test_the_models_own_list_of_sources_goes_unless_it_invents_one():
    assert tidy("It grew [1].\n\nSources:\n[1] The report") == "It grew [1]."
    assert tidy("It grew [1][2].\n\n## Sources\n\n[1] The report\n\n- [2] Another") == "It grew [1][2]."
    assert "[2] Another" in tidy("It grew [1].\n\nSources:\n[2] Another")


@pytest.mark.parametrize(
    "answer",
    [
        joined("## Lease A", f"{CLAUSE} [1].", "## Lease B", f"{CLAUSE} [2]."),
        joined("## Lease A", f"{CLAUSE} [1].", "## Lease B", f"{CLAUSE} [1]."),
        joined("**Lease A**", f"{CLAUSE} [1].", "**Lease B**", f"{CLAUSE} [1]."),
        joined("## Lease A", "### Pets", f"{CLAUSE} [1].", "## Lease B", "### Pets", f"{CLAUSE} [1]."),
        joined("Norwind grew 3.1 % in 2023 [3].", "## Outlook", "Notably, Norwind grew 3.1% in 2023 [3]."),
        "Acme sells [1]. It is based in Oslo, Norway [1]. Beta buys [1]. It is based in Oslo, Norway [1].",
        "The change in margin was +3 % [1]. The change in margin was -3 % [1].",
        "The monthly price there is $5 [1]. The monthly price there is €5 [1].",
        joined("It is a lease [1].", "## Notice period: six months"),
    ],
)
def test_like_words_that_may_say_different_things_all_stay(answer):
    assert tidy(answer) == answer


def test_a_point_made_twice_under_one_heading_stands_once():
    first = "Norwind grew 3.1 % in 2023 [3]."
    assert tidy(f"{first} It sells. Notably, Norwind grew 3.1% in 2023 [3].") == f"{first} It sells."
    assert tidy(f"- {first}\n- It sells.\n- {first}") == f"- {first}\n- It sells."


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ((CHAPTER, CHAPTER, OTHER), (CHAPTER, OTHER)),
        ((CHAPTER, OTHER, CHAPTER), (CHAPTER, OTHER)),
        (("## Notice", OTHER), (OTHER,)),
        ((OTHER, "## Notice", "It is written [2]."), (OTHER, "It is written [2].")),
        (
            ("## Pets", f"{CLAUSE} [1].", OTHER, "## Pets", f"Again, {CLAUSE} [1]."),
            ("## Pets", f"{CLAUSE} [1].", OTHER),
        ),
    ],
)
def test_a_repeat_goes_whole_and_leaves_no_empty_or_double_heading(draft, kept):
    assert tidy(joined(*draft)) == joined(*kept)


def test_what_is_new_in_a_repeated_chapter_stays_under_its_heading():
    fees = "### Fees\n\nThere are none [1]."
    assert tidy(joined(CHAPTER, OTHER, CHAPTER, fees)) == joined(CHAPTER, OTHER, "## Costs", fees)
