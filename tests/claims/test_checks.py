import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.answer.statements import Statement
from quoth.claims.checks import check
from quoth.claims.judge import Opinion
from quoth.claims.verdicts import decide
from quoth.evidence.passage import Passage


def ruling(claim, source, question="", *, working=(), quote="", url="https://a.example/", **facts):
    """With a judge that agrees."""
    checked = check(Statement((), claim, ids=(1,)), {1: Passage(source, url, **facts)}, question)
    return decide(checked, Opinion(claim=1, verdict="supported", working=list(working), quote=quote), question)


def passes(*args, **facts):
    return ruling(*args, **facts).verdict == "supported"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("It grew about 3 %", "Sales grew 3.1 %."),
        ("It grew 3,1 %", "Sales grew 3.1 %."),
        ("It grew 3.1 percent", "Sales grew 3.1%."),
        ("有1.2万名员工", "It has 12,000 staff."),
        ("有一万二千名员工", "It has 12,000 staff."),
        ("It has 12,000 staff", "公司有1.2万名员工。"),
        ("增长了百分之三", "It grew 3%."),
        ("It has 12,000 staff", "It has 12,345 staff."),
        ("It has over 12,000 staff", "It has 12,945 staff."),
        ("It made $1.2 billion", "It made $1,234 million."),
        ("It made $5.2bn", "Revenue (in millions)\n2023 | 5,200"),
        ("Es sind 1.234,5 Tonnen", "It weighs 1,234.5 tonnes."),
        ("Es sind 1.234 Tonnen und mehr", "It weighs 1 234 tonnes."),
        ("It has 25 rooms", "It has twenty-five rooms."),
        ("It has ١٢ rooms", "It has 12 rooms."),
        ("It costs 5 million", "It costs between 5 and 10 million."),
        ("It ended in 2020", "The 2019–20 season."),
        ("It opened on 5 March 2021", "Opened March 5th, 2021."),
        ("It opened in March 2021", "Opened 2021-03-05."),
        ("于2021年3月5日开业", "Opened 5 March 2021."),
        ("It opened on March 5, 2021", "Opened 05.03.2021."),
        ("Umsatz 2023: 1.200 Euro", "Revenue in 2023: 1,200 euros"),
        ("公司有1.2亿用户", "公司有1亿2000万用户"),
        ("有120多万用户", "It has 1,234,000 users."),
        ("Es sind 4,2 Mio. Euro", "Der Umsatz ist 4.213 Tsd. Euro."),
        (r"It is $3 \times 10^{8}$", "It is 300,000,000."),
        ("It made $4.2 million", "Revenue ($000)\n2023 | 4,213"),
        ("It ended on 5 March 2021", "It ran March 3–5, 2021."),
        ("It grew 3.1 %", "Year | Growth (%) | Note\n2023 | 3.1 | good"),
        ("Staff and (2) pay", "A page."),
        ("It opened in the 1990s", "Opened in 1994."),
        ("GPT-4 came out", "GPT4 came out."),
        ("Set `max_connections`", "max_connections (integer)"),
        ("It says “steady … unremarkable”", "It was Steady, but unremarkable."),
        ("数据来自“收入与项目参与调查”", "The data are from the Survey of Income and Program Participation."),
        ("Quiet hours are 22:00–07:00", "Quiet hours run from 10 p.m. to 7 a.m."),
        ("租期为18个月", "租期一年半。"),
        ("押金为5万元", "合同押金为人民币伍万元整。"),
        ("Diluted EPS was 42 cents", "(in thousands)\nItem | 2024\nDiluted EPS | 0.42"),
        ("All three segments grew AWS sales in 2019", "Sales | 2018 | 2019\nAWS | 25,655 | 35,026"),
        ("Die Schulden (31.12.) sanken", "Debt fell at December 31, 2022."),
        ("La marge a perdu 190 points de base", "The margin decreased 190 basis points."),
        ("She wrote “The Long Road Home”", "She wrote a novel."),
        ("It is at `https://a.example`", "A page."),
        ("Chile's GDP is 1.57 trillion", "Country | GDP (bn)\nChile | 1565"),
        ("Leeds has about 430,000 homes", "City | Homes (000)\nLeeds | 429.4"),
        ("Revenue was $120 million in 2023", "Year | Revenue (million dollars)\n2023 | 120"),
        ("The wettest was March 2014", "Month | Rain\n2014/03 | 240"),
        ("The timeout is 60 seconds", "The timeout is 1 minute."),
        ("Sales were 44,538 in FY2021", "Item | May 31, 2021 | May 31, 2020\nSales | 44,538 | 37,403"),
    ],
)
def test_usual_spellings_and_honest_rounding_pass(claim, source):
    assert passes(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("It grew 13 %", "It grew 3.1 %."),
        ("It grew 3.2 %", "It grew 3.1 %."),
        ("It grew 31 %", "It grew 3.1 %."),
        ("It grew 25 %", "It grew 3.1 % in the third quarter."),
        ("It grew 13 %", "It grew 3.1 % across 13 markets."),
        ("收入增长了1%", "收入增长了13%，这是一个好消息"),
        ("It grew more than 5 %", "It grew less than 5 %."),
        ("It uses GPT-4", "It uses GPT-4o and GPT-4.5."),
        ("It grew 10 %", "It grew 13 %."),
        ("It grew more than 3 %", "It grew 2.9 %."),
        ("It made 1.2 billion", "It made 1.2 million."),
        ("It has 1,234 staff", "It has 1.234 staff."),
        ("有12万名员工", "It has 12,000 staff."),
        ("It opened in 2020", "It opened in 2019."),
        ("It opened on 6 March 2021", "It opened on 5 March 2021."),
        ("It opened in April 2021", "It opened in March 2021."),
        ("It needs Python 3.1", "It needs Python 3.11."),
        ("It fixes CVE-2021-44229", "It fixes CVE-2021-44228."),
        ("It is version 3.11.3", "It is version 3.11.2."),
        ("It holds 106 cells", "It holds 10⁶ cells."),
        ("The firm runs five large plants", "The firm runs three large plants."),
        ("他说“今年的增长非常强劲”", "他说今年的增长非常缓慢。"),
        ("It is at `https://b.example/x`", "A page."),
        ("Chile's GDP is 1.57 billion", "Country | GDP (bn)\nChile | 1565"),
        ("The timeout is 60 minutes", "The timeout is 1 minute."),
        ("The rent is $2,450", "The rent is €2,450."),
        ("The rent is €2,450", "Rents in dollars\nFlat | Rent\nA | 2,450"),
        ("It has 34.0 million pupils", "It has 34.3 million pupils."),
        ("It was removed in 3.1", "It was removed in version 3.12."),
        ("North has 685,520,000 pupils", "Region | Pupils\nNorth | 685,520"),
    ],
)
def test_other_values_do_not(claim, source):
    assert not passes(claim, source)


def test_a_value_may_come_from_the_title_date_or_question():
    assert passes("In 2021 it grew", "It grew.", title="Report 2021")
    assert passes("On 5 March 2021 it grew", "It grew.", published="2021-03-05")
    assert passes("In 2021 it grew", "It grew.", "What happened in 2021?")


@pytest.mark.parametrize(
    ("claim", "url", "holds"),
    [
        ("Cash was $8,958 million", "file:///10k.pdf", True),
        ("Cash was $8,958 billion", "file:///10k.pdf", False),
        ("Cash was $8,958 million", "file:///other.pdf", False),
        ("It has 300 million stores", "file:///10k.pdf", False),
    ],
)
def test_a_sum_of_money_may_be_in_the_scale_that_its_document_declares(claim, url, holds):
    passages = {
        1: Passage("Cash was $8,958. It has 300 stores.", "file:///10k.pdf"),
        2: Passage("(amounts in millions)", url),
    }
    assert (not check(Statement((), claim, ids=(1,)), passages, "").missing) is holds


def test_a_programs_figure_is_a_percentage_whatever_is_printed_after_it():
    assert passes("It took 76,9 % of it", "print(x)\nOutput: payout % 76.9 left 3249", kind="calculation")


def test_a_cell_does_not_overrule_a_sentence_that_states_the_value():
    source = "AWS share of operating income: 2018 58.7%, 2019 63.3%\nGrowth | 2018 | 2019\nAWS | 47% | 37%"
    assert passes("In 2019 profit leant on AWS, which produced 63.3% of it, going by operating income", source)


@pytest.mark.parametrize(("day", "holds"), [(14, True), (13, False)])
def test_a_day_takes_its_month_and_year_from_the_date_of_the_report(day, holds):
    assert passes(f"于2023年6月{day}日宣布", "委员会14日宣布。", quote="14日宣布", published="2023-06-15") is holds


def test_a_quarter_may_come_from_the_files_name():
    assert passes("Sales rose in Q4", "Sales rose.", url="file:///earnings/ACME_2022Q4.pdf")
    assert not passes("Sales rose in Q3", "Sales rose.", url="file:///earnings/ACME_2022Q4.pdf")


SALES = "Sales were 120 million, up from 100 million. The shares were 34%, 25% and 31%. Rent is 2,450 euros a month."


@pytest.mark.parametrize(
    ("claim", "working"),
    [
        ("Sales rose by 20 million", "120 - 100"),
        ("Sales grew 20%", "(120 - 100) / 100 * 100"),
        ("Sales grew 20%", "120 / 100 - 1 = 0.2"),
        ("Sales averaged 110 million", "(120 + 100) / 2"),
        ("The shares (34%, 25% and 31%) add up to only 90%", "34 + 25 + 31"),
        ("Rent is 29,400 euros a year", "2,450 × 12"),
    ],
)
def test_a_derived_figure_passes_on_arithmetic_that_code_can_follow(claim, working):
    assert not passes(claim, SALES)
    found = ruling(claim, SALES, working=[working])
    assert (found.verdict, len(found.support)) == ("supported", 1)


@pytest.mark.parametrize(
    ("claim", "working"),
    [
        ("Sales rose by 30 million", "120 - 100 = 30"),
        ("Sales rose by 30 million", "120 - 90"),
        ("Sales rose by 30 million", "30"),
        ("Sales rose by 20 billion", "(120 - 100) * 1000"),
        ("Sales were 360 million", "120 * 3"),
        ("Sales were 154 million", "120 + 34"),
        ("Sales were 1,440 million", "120 * 12"),
    ],
)
def test_false_arithmetic_does_not(claim, working):
    assert not passes(claim, SALES, working=[working])


@pytest.mark.parametrize(
    ("claim", "working"),
    [("North sold 552,971", "552,973 - 2"), ("North sold 552,985", "552,973 + 12"), ("South sold 5,400", "540 * 10")],
)
def test_sound_arithmetic_on_figures_that_do_not_belong_together_does_not(claim, working):
    table = "Table 2: sales over 10 years\nRegion | Sold | Shops\nNorth | 552,973 | 12\nSouth | 540 | 3"
    assert not passes(claim, table, working=[working])
    assert passes("North and South sold 553,513", table, working=["552,973 + 540"])


def test_a_small_number_among_other_words_counts_only_if_the_judge_points_at_it():
    source = "The wing was rebuilt. There are 7 beds in all."
    assert not passes("The wing sleeps 7", source)
    assert not passes("The wing sleeps 7", source, quote="The wing was rebuilt")
    assert passes("The wing sleeps 7", source, quote="7 beds in all")


ACCOUNTS = """(in thousands of USD)
Item | 2024 | 2023 | 2022
Revenue | 48,200 | 41,500 | 36,000
Gross margin | 39.6% | 36.6% | 33.3%"""
RENT = "The base rent is $950. The service charge is $230. Rent increases by 3% on each anniversary."
MIETE = "Die Kaltmiete beträgt 950 €. Die Nebenkosten betragen 230 €."


@pytest.mark.parametrize(
    ("claim", "source", "working"),
    [
        ("You pay $1,180", RENT, "950 + 230"),
        ("The monthly payment is $1,180", RENT, "950 + 230"),
        ("The rent next year is $978.50", RENT, "950 * 1.03"),
        ("Rent rises to $978.50", RENT, "950 * (1 + 3/100)"),
        ("Die Warmmiete beträgt 1.180 €", MIETE, "950 + 230"),
        ("Die Jahreskaltmiete beträgt 11.400 €", MIETE, "950 * 12"),
        ("Gross margin rose 300 basis points", ACCOUNTS, "(39.6 - 36.6) * 100"),
        ("The two-year CAGR was 15.7%", ACCOUNTS, "((48200/36000)^(1/2) - 1) * 100"),
        ("Revenue was 1.3x its 2022 level", ACCOUNTS, "48200 / 36000"),
    ],
)
def test_fair_working_passes_however_the_claim_is_worded(claim, source, working):
    assert passes(claim, source, working=[working])


def test_a_figure_that_the_source_gives_otherwise_cannot_be_worked_out():
    assert not passes("The base rent is $1,180", RENT, working=["950 + 230"])
    assert not passes("Revenue was $48.2 billion in 2024", ACCOUNTS)


@pytest.mark.parametrize(("end", "holds"), [("February 28, 2027", True), ("February 28, 2026", False)])
def test_the_end_of_a_period_follows_from_its_start(end, holds):
    term = "The term begins on March 1, 2025 and runs for 24 months."
    assert passes(f"The lease ends on {end}", term, quote=term) is holds


def test_support_takes_in_a_lists_lead_and_a_rows_figures():
    def quotes(claim, source):
        return [each.quote for each in ruling(claim, source).support]

    assert quotes("Smoking is prohibited", "These are prohibited:\nsmoking\npets") == [
        "These are prohibited:",
        "smoking",
    ]
    assert "36000" in quotes("West led in Q2", "region | quarter | revenue\nWest | Q1 | 21600\nWest | Q2 | 36000")


def test_a_value_of_the_question_may_be_denied():
    assert passes("No, it does not employ 950 people", "It employs 800 people.", "Does it employ 950 people?")


def test_support_is_the_sentence_or_the_cell():
    assert [each.quote for each in ruling("Rent is 2,450 euros", SALES).support] == ["Rent is 2,450 euros a month."]
    table = "Year | North | South\n2022 | 7 | 9\n2023 | 9 | 12"
    cell = max(ruling("North sold 9 in 2023", table).support, key=lambda each: each.start)
    assert (cell.quote, cell.start) == ("9", table.rindex("9"))


def test_the_question_cannot_overrule_the_passage():
    assert ruling("Sales grew 13 %", "Sales grew 3.1 %.", "Did sales grow 13 %?").verdict == "contradicted"
    assert not passes("Revenue grew 13 %", "Sales were up 3.1 %.", "Did revenue grow 13 %?")


def test_a_true_bound_is_no_contradiction():
    assert passes("Sales grew over 50 %", "Sales grew 62 %.", quote="grew 62 %")


@pytest.mark.parametrize(
    ("claim", "quote", "implied"),
    [
        ("She moved in 2001", "the next year", True),
        ("She moved in 2003", "the next year", False),
        ("She moved in 2001", "died in 2000", False),
        ("She ran 12 miles", "10 miles", False),
        ("She had 40 cats", "She was born", False),
        ("She died aged 50", "words that are not there", False),
    ],
)
def test_a_judges_quotation_must_be_able_to_imply_the_value(claim, quote, implied):
    source = "She was born in 1950, swam 10 miles, and died in 2000. Her house was sold the next year."
    assert passes(claim, source, quote=quote) is implied


@given(st.integers(1, 10**11), st.sampled_from([",", " ", "'", ""]), st.integers(1, 9))
def test_a_number_passes_in_any_grouping_and_its_neighbour_never(number, separator, change):
    source = f"It counted {number} birds."
    assert passes(f"It counted {f'{number:,}'.replace(',', separator)} birds", source)
    if (number + change) % 10:
        assert not passes(f"It counted {number + change} birds", source)


@given(
    st.text(st.sampled_from("0123456789.,-/ %万亿年月日一十点millon of Mayv_\"“”'^x"), max_size=40)
    | st.text(max_size=40)
)
def test_a_passage_never_contradicts_itself(text):
    assert ruling(text, text).verdict != "contradicted"


ACCOUNTS = """(in millions) | 2016 | 2017
Accounts payable | $ 25,309 | $ 34,616
Cost of sales | 88,265 | 111,934
Total revenues | 135,987 | 177,866
| 47,722 | 65,932"""


@pytest.mark.parametrize(
    ("claim", "working"),
    [
        ("Payables stood at 97.7 days in 2017.", "365 * ((25309 + 34616) / 2) / 111934"),
        ("Accounts payable were 19.5% of total revenues in 2017.", "34616 / 177866 * 100"),
        ("The gross margin was 35.1% in 2016.", "47722 / 135987 * 100"),
    ],
)
def test_accounts_give_their_currency_in_some_rows_only_and_leave_subtotals_unnamed(claim, working):
    assert passes(claim, ACCOUNTS, working=[working])


@pytest.mark.parametrize(
    "text", ["The shop opens at 9 am.", "It is 58 cents a mile.", "Die Miete beträgt 2.400 € im Monat."]
)
def test_an_exact_quotation_passes_however_its_figures_are_spelt(text):
    assert passes(f'It says "{text}"', f"Die Lage ist gut, und das Haus ist neu. {text}", "What is the rent in Munich?")
