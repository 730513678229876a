"""How a model sees a library."""

import pytest

from tests.support.documents import make_pdf
from tests.support.model import call
from tests.support.reports import write_reports

GIVE_UP = "I found nothing."


@pytest.fixture
def observe(world, tmp_path):
    """Gives what the model is shown after a call."""
    folder = write_reports(tmp_path / "reports")
    (folder / "minutes.pdf").write_bytes(
        make_pdf([f"Item {page} was agreed by the board." for page in ("1, the opening,", 2, 3, 4, 5)])
    )
    (folder / "torn.pdf").write_bytes(b"%PDF-1.4 nonsense")

    def after(step, question="What happened?"):
        world.model.asked.clear()
        world.model.will(step, GIVE_UP)
        world.ask(question, docs=[folder])
        return world.model.steps[1].last

    return after


def test_a_large_library_is_counted_and_can_be_listed_by_words(observe, world):
    listed = observe(call("documents", matching="american FY22"))
    assert "The user has 13 documents, such as:" in world.model.steps[0].last
    assert listed == "1 document of 14\n- AMERICANEXPRESS_2022.md | American Express Annual Report 2022 | 4 passages"
    assert "- torn.pdf | not read in full" in observe(call("documents"))


def test_a_search_can_be_kept_to_some_documents(observe):
    shown = observe(call("search", queries=["capital expenditure"], documents=["BESTBUY_2018.md", "3M 2019"]))
    assert (shown.count("Source:"), "4018 million" in shown, "1019 million" in shown) == (2, True, True)
    assert "No document is called Nike" in observe(call("search", queries=["sales"], documents=["Nike"]))


def test_an_outline_a_page_and_a_passages_surroundings_can_be_read(observe):
    assert "Business (1); Investment (2); Staff (3); Risks (4)" in observe(
        call("read", url="3MCOMPANY_2018.md", outline=True)
    )
    page = observe(call("read", url="minutes.pdf", page=4))
    assert (page.count("was agreed"), "Item 4" in page) == (1, True)
    assert "It has 5 pages" in observe(call("read", url="minutes.pdf", page=9))
    around = observe(lambda asked: call("read", around=asked.mark("Item 1")[1:-1]), "The opening?")
    assert ("Item 3" in around, "Item 4" in around) == (True, False)
    assert "the id of a passage" in observe(call("read", around=999))


def test_a_run_is_offered_only_what_it_can_use(observe, world):
    def offered():
        tools = {each["function"]["name"]: each["function"] for each in world.model.steps[0].body["tools"]}
        return "documents" in tools, {"documents", "sites"} & set(tools["search"]["parameters"]["properties"])

    observe(call("documents"))
    assert offered() == (True, {"documents"})
    world.model.asked.clear()
    world.ask()
    assert offered() == (False, {"sites"})


def test_the_best_table_is_shown_with_all_its_rows(world, tmp_path):
    rows = "".join(f"| {'Deposits' if each == 59 else 'Debt'} of kind {each} | {each},000 |\n" for each in range(60))
    (path := tmp_path / "sheet.md").write_text(f"| Item | Sum |\n|---|---|\n{rows}")
    world.model.will(GIVE_UP)
    world.ask("Deposits?", docs=[path])
    assert world.model.steps[0].last.count(" of kind ") == 60
