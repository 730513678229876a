"""What each model and search service was used for, month by month."""

import sqlalchemy as sa

from quoth.runs import schema
from quoth.runs.journal import Journal
from quoth.runs.result import Record

_charges = schema.charges.c


class MonthUsage(Record):
    month: str
    service: str
    model_calls: int
    input_tokens: int
    output_tokens: int
    searches: int
    cost: float | None


def monthly_usage(journal: Journal, month: str | None = None) -> list[MonthUsage]:
    """Newest month first. A month is written 2027-01. Blocks."""
    counts = _charges["model_calls", "input_tokens", "output_tokens", "searches"]
    cost = sa.case((sa.func.count(_charges.cost) == sa.func.count(), sa.func.sum(_charges.cost))).label("cost")
    query = (
        sa.select(_charges.month, _charges.service, *(sa.func.sum(each).label(each.name) for each in counts), cost)
        .where(_charges.month == month if month else sa.true())
        .group_by(_charges.month, _charges.service)
        .order_by(_charges.month.desc(), _charges.service)
    )
    with journal.reading() as connection:
        return [MonthUsage(**row) for row in connection.execute(query).mappings()]
