import asyncio
import contextlib
from pathlib import Path

import pytest

import quoth
from quoth.runs.history import History
from quoth.runs.journal import Journal
from quoth.settings import Settings
from tests.support.model import call, refusal
from tests.support.world import GROWTH, cli

STAFF = "Region,Staff,Sites\nEurope,3100,12\nAsia,1100,7\n"
LEASES = (
    "# Flat A\n\n## Pets\n\nPets are allowed in the flat.\n\n# Flat B\n\n## Pets\n\nPets are allowed in the flat.\n"
)


@pytest.fixture
def ask(world):
    """Runs on one file, and gives a function that edits the file and refreshes."""

    def start(name, text, question, *replies):
        (file := Path(name)).write_text(text)
        world.model.will(*replies)
        result = world.ask(question, docs=[file])
        assert [claim.verdict for claim in result.claims] == ["supported"]

        def after(edited):
            file.unlink() if edited is None else file.write_text(edited)
            (claim,) = asyncio.run(quoth.Researcher().refresh(result.run)).claims
            return claim

        assert after(text).state == "holding"
        return after

    return start


def differences(claim):
    (change,) = claim.changes
    return tuple([each.text for each in side if each.differs] for side in (change.then, change.now))


def calculate(code, words):
    return lambda asked: call("python", code=code.replace("ID", asked.mark(words).strip("[]")))


def test_only_the_claims_own_sentence_counts(ask):
    text = f"{GROWTH} Revenue at Norwind grew in Asia too."
    after = ask("a.txt", text, "How much did revenue grow?", "Revenue grew 3.1 % {{3.1}}.")
    assert after(text.replace("in Asia too", "nowhere else")).state == "holding"
    assert differences(after(text.replace("3.1", "2.4"))) == (["3.1"], ["2.4"])
    assert after(text.removeprefix(GROWTH)).state == "gone"


def test_two_figures_that_swapped_places_are_highlighted(ask):
    text = "Revenue was {} million, up from {} million."
    after = ask("a.txt", text.format(120, 100), "What was the revenue?", "Revenue was 120 million {{120}}.")
    claim = after(text.format(100, 120))
    assert (claim.state, differences(claim)) == ("changed", (["120", "100"], ["100", "120"]))


def test_a_cell_is_followed_by_its_row_and_column(ask):
    after = ask("staff.csv", STAFF, "How many staff in Europe?", "Europe has 3100 staff {{Europe}}.")
    assert after(STAFF.replace("1100", "1200").replace("Sites", "Plants") + "Africa,90,1\n").state == "holding"
    assert after("Region,Sites,Staff\nAsia,7,1100\nEurope,12,3100\n").state == "holding"
    assert differences(after(STAFF.replace("Staff", "Vacancies"))) == (["Staff"], ["Vacancies"])
    assert differences(after("Region,Staff,Sites\nEurope,1100,12\nAsia,3100,7\n")) == (["3100"], ["1100"])
    assert after("Region,Staff,Sites\nAsia,3100,7\n").state == "gone"


def test_rows_with_the_same_first_cell_are_told_apart(ask):
    table = "region,quarter,revenue\nWest,Q1,{}\nWest,Q2,{}\n"
    after = ask("a.csv", table.format(21600, 36000), "Revenue in the West?", "West had 36,000 in Q2 {{West}}.")
    assert differences(after(table.format(36000, 21600))) == (["36000"], ["21600"])
    assert differences(after(table.format(21600, 3600))) == (["36000"], ["3600"])


def test_a_lists_item_changes_with_its_lead(ask):
    text = "The following are {}:\n\n- smoking\n- subletting\n"
    after = ask("a.md", text.format("prohibited"), "Is smoking prohibited?", "Smoking is prohibited {{smoking}}.")
    assert after(text.format("permitted")).state != "holding"


def test_a_new_scale_above_a_table_changes_its_cells(ask):
    text = (
        "<table><caption>In thousands</caption><tr><th>Region<th>Sales<tr><td>Europe<td>310<tr><td>Asia<td>90</table>"
    )
    after = ask("a.html", text, "Sales in Europe?", "Sales in Europe were 310 thousand {{Europe}}.")
    assert differences(after(text.replace("thousands", "millions"))) == (["thousands"], ["millions"])


def test_the_same_clause_under_another_heading_does_not_stand_in(ask):
    after = ask("leases.md", LEASES, "Are pets allowed?", "Pets are allowed in flat A {{Pets}}.")
    assert differences(after(LEASES.replace("are allowed", "are not allowed", 1))) == ([], [" not"])
    assert after(LEASES.replace("Pets are allowed in the flat.", "Ask us.", 1)).state == "gone"
    assert after(LEASES[LEASES.index("# Flat B") :]).state == "changed"


def test_a_sum_over_a_table_is_run_again(ask):
    summing = calculate("print(sum(row['Staff'] for row in table(ID)))", "Europe")
    after = ask("staff.csv", STAFF, "How many staff in all?", summing, "There are 4200 in all {{4200}}.")
    assert differences(after(STAFF + "Africa,90,1\n")) == (["4200"], ["4290"])
    assert after(STAFF.replace("Sites", "Plants")).state == "holding"
    assert after(STAFF.replace(",12", ",13")).state == "holding"
    assert "no longer runs" in after(STAFF.replace("Staff", "People")).changes[0].reason
    assert after(None).state == "gone"


def test_figures_typed_into_a_calculation_are_traced_to_their_sentences(ask):
    text = "Sales were 425 million. The canteen serves soup. Costs were 310 million."
    subtracting = calculate("print(425 - 310)", "Sales")
    after = ask("a.txt", text, "Sales less costs?", subtracting, "The difference is 115 {{115}}.")
    assert after(text.replace("soup", "stew")).state == "holding"
    assert differences(after(text.replace("310", "390"))) == (["310"], ["390"])


def test_the_last_refresh_is_stored(ask):
    claim = ask("a.txt", GROWTH, "Revenue growth?", "Revenue grew 3.1 % {{3.1}}.")(GROWTH.replace("3.1", "2.4"))
    with contextlib.closing(Journal(Settings.load())) as journal:
        history = History(journal)
        assert history.last_refresh(history.find("last").run).claims == (claim,)


def test_a_claim_that_was_not_judged_is_not_said_to_hold(world):
    world.page("growth", GROWTH)
    world.model.will("Revenue grew 3.1 % {{3.1}}.")
    world.model.shapes["verdicts"] = refusal(401, "no")
    world.ask()
    printed = cli("refresh", "last").stdout
    assert "1 unchanged (not judged)" in printed and "hold" not in printed
