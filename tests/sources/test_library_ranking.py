"""First the document, then the passage."""

import docx
import pytest

from tests.sources.test_library import find
from tests.support.documents import saved
from tests.support.reports import spending, write_reports
from tests.support.world import html


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize(
    ("query", "firm", "year"),
    [
        ("Capital expenditure of 3M in FY2018", "3M Company", 2018),
        ("3m capital expenditure 2019", "3M Company", 2019),
        ("What was AMEX's capital expenditure in FY22?", "American Express", 2022),
        ("How did Best Buy's capital expenditure change from 2018 to 2019?", "Best Buy", 2019),
        ("What is Best Buy's capital expenditure?", "Best Buy", 2022),
    ],
)
def test_a_query_is_ranked_within_the_firm_and_year_that_it_names(tmp_path, numbered, query, firm, year):
    found, _ = find(query, write_reports(tmp_path / "reports", numbered=numbered))
    assert f"{spending(firm, year)} million" in found.passages[0].text


def test_a_comparison_gets_both_firms(tmp_path):
    found, _ = find("Capital expenditure of 3M and Best Buy in 2019", write_reports(tmp_path / "reports"))
    assert {each.title for each in found.passages[:2]} == {
        "3M Company Annual Report 2019",
        "Best Buy Annual Report 2019",
    }


def test_a_common_word_in_a_title_names_no_document(tmp_path):
    found, _ = find("the best capital expenditure", write_reports(tmp_path / "reports"))
    assert len({each.title.split()[0] for each in found.passages}) > 2


def test_two_files_from_one_template_can_be_told_apart(tmp_path):
    (folder := tmp_path / "leases").mkdir()
    for name, rent in ("north", 700), ("south", 900):
        lease = docx.Document()
        lease.add_heading("Lease Agreement", 0)
        lease.add_paragraph(f"The rent is {rent} euros a month.")
        (folder / f"{name}.docx").write_bytes(saved(lease))
    found, _ = find("rent for the south flat", folder)
    assert [(each.title, each.published) for each in found.passages] == [
        ("Lease Agreement (south.docx)", None),
        ("Lease Agreement (north.docx)", None),
    ]


def test_contents_indexes_and_page_links_are_never_found(tmp_path):
    (folder := tmp_path / "manual").mkdir()
    links = "".join(f'<li><a href="vacuum.html#s{each}">5.{each}. Vacuum settings</a></li>' for each in range(9))
    bar = '<div class="navheader"><a href="a.html">Prev</a> <a href="b.html">Up</a> <a href="index.html">Home</a></div>'
    (folder / "index.html").write_text(html("Contents", f'<div class="toc"><ul>{links}</ul></div>'))
    (folder / "vacuum.html").write_text(html("Cleaning", bar, "The vacuum settings say how often dead rows go.", bar))
    found, _ = find("vacuum settings prev up home", folder)
    assert [each.text for each in found.passages] == ["The vacuum settings say how often dead rows go."]


def test_a_passage_that_shares_a_rare_name_with_the_best_one_is_found(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    texts = ["The novel Saltwind was written by Mara Venn.", "Oakhaven honours its daughter Mara Venn with a statue."]
    for number, text in enumerate([*texts, *(f"Harbour number {each} is deep." for each in range(9))]):
        (folder / f"{number}.txt").write_text(text)
    assert [each.text for each in find("Where is Saltwind's author from?", folder)[0].passages] == texts


def test_a_named_document_leads_on_to_one_that_it_names(tmp_path):
    folder = write_reports(tmp_path / "articles")
    filler = "".join(f"\n\n## Part {each}\n\nSaltwind has a chapter on the author's harbour." for each in range(9))
    (folder / "a.md").write_text(f"# Saltwind\n\nIts author, Mara Venn, was a novelist and a poet.{filler}")
    (folder / "b.md").write_text("# Mara Venn\n\nShe was born in Oakhaven.")
    found, _ = find("Where was the novelist and author of Saltwind born?", folder)
    assert "She was born in Oakhaven." in [each.text for each in found.passages[:3]]


@pytest.mark.parametrize("query", ["Rent of Harbor Dental in 2023", "what was harbor dental's rent in 2023"])
def test_a_party_that_only_the_opening_names_picks_its_contract(tmp_path, query):
    (folder := tmp_path / "leases").mkdir()
    for number, (party, year) in enumerate([("Harbor Dental", 2022), ("Green Leaf", 2023), ("Miller Books", 2021)]):
        parts = {
            "Parties": f"The tenant is {party}.",
            "Rent": f"The rent is {number}50.",
            "Pets": "None.",
            "Use": "Trade.",
        }
        text = "".join(f"\n\n## {name}\n\n{words}" for name, words in parts.items())
        (folder / f"{number}.md").write_text(f"# Lease of {year}{text}")
    assert find(query, folder)[0].passages[0].text == "The rent is 050."


@pytest.mark.parametrize("name", ["Foot Locker", "FOOTLOCKER"])
def test_a_file_name_stands_in_for_a_title_that_names_nobody(tmp_path, name):
    folder = write_reports(tmp_path / "reports")
    text = (folder / "BESTBUY_2019.md").read_text().replace("Best Buy ", "").replace("4019", "777")
    (folder / "FOOTLOCKER_2019.md").write_text(text)
    assert "777" in find(f"Capital expenditure of {name} in 2019", folder)[0].passages[0].text
