"""A folder of annual reports that differ only in their firm, their year and their figures."""

FIRMS = ("3M Company", "Verizon Communications", "American Express", "Best Buy")
YEARS = (2018, 2019, 2022)


def spending(firm, year):
    return 1000 * (FIRMS.index(firm) + 1) + year % 100


def report(firm, year):
    # Verizon's has the question's own words, and so wins on keywords.
    wording = "Capital expenditure, our capital expenditure," if "Verizon" in firm else "Expenditure on capital goods"
    return [
        f"# {firm} Annual Report {year}",
        f"## Business\n\nThe company serves its best customers. This covers {year}, and looks back on {year - 1}.",
        f"## Investment\n\n{wording} came to {spending(firm, year)} million in {year}.",
        "## Staff\n\nMost employees work in plants.",
        "## Risks\n\nRivals may cut their prices, and customers may buy less.",
    ]


def write_reports(folder, *, numbered=False):
    folder.mkdir()
    for number, (firm, year) in enumerate((firm, year) for firm in FIRMS for year in YEARS):
        name = number if numbered else f"{firm.replace(' ', '').upper()}_{year}"
        (folder / f"{name}.md").write_text("\n\n".join(report(firm, year)))
    return folder
