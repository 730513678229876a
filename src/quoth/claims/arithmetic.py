"""Checking the arithmetic that a judge gives for a derived figure.

Each number in it must be a value of the evidence or a unit constant. Values count with their own units and scales, so
a power of ten in the arithmetic changes nothing: no millions become billions by a "* 1000".
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from quoth.claims.agreement import possible_scales, rounds_to
from quoth.claims.mentions import Mention
from quoth.claims.units import UNITS, YEAR
from quoth.claims.values import Value

MAX_LENGTH = 600
MAX_READINGS = 2000
MAX_PERIODS = 100
# Days in a year, months in a year and so on. They count only for a claim that speaks of a period.
PERIODS = (4, 7, 12, 24, 30, 52, 60, 360, 365, 365.25, 3600)

_PERIOD_WORD = re.compile(
    r"\b(?:annual|quarter|month|week|year|daily|hour|p\.a\.)|jahr|jähr|monat|annuel|anual|mensu|[年月周天日季]"
    + "".join(rf"|\b{word}\b" for word, unit in UNITS.items() if unit.dimension == "time" and len(word) > 2),
    re.IGNORECASE,
)
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", **dict.fromkeys("$€£¥%")})


Suits = Callable[[Sequence[Mention]], bool]


class _Unsound(Exception):
    """This reading of the numbers adds unlike things, or uses a constant as a figure."""


@dataclass(frozen=True)
class _Quantity:
    size: float
    dimension: str = ""
    """Empty if it is not known. `ratio` is a share or a multiple, and `date` a year."""
    is_constant: bool = False


def operands_of(
    working: str, claimed: Mention, claim: str, known: Sequence[Mention], suits: Suits
) -> list[Mention] | None:
    """The values that the arithmetic uses, if it is sound and comes to the claimed one, and they suit the claim."""
    if not (tree := _parse(working)):
        return None
    # The 100 that makes a percentage may also be one of the figures.
    shorter = _parse(re.sub(r"\* 100$", "", ast.unparse(tree))) if claimed.value.kind == "percent" else None
    return next(filter(None, (_operands(each, claimed, claim, known, suits) for each in (tree, shorter) if each)), None)


def _operands(
    tree: ast.expr, claimed: Mention, claim: str, known: Sequence[Mention], suits: Suits
) -> list[Mention] | None:
    literals = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    numbers = list(dict.fromkeys(float(str(node.value)) for node in literals))
    uses = Counter(float(str(node.value)) for node in literals)
    has_period = bool(_PERIOD_WORD.search(claim))
    scales = (
        1,
        *(scale for each in known for scale in (*each.value.scales, *possible_scales(claimed.value, each.value))),
    )
    for scale in dict.fromkeys(scales):
        options = [_readings(number, known, scale, uses[number]) for number in numbers]
        for chosen in islice(product(*options), MAX_READINGS):
            values = {number: each for number, each in zip(numbers, chosen, strict=True) if each}
            evaluation = _Evaluation({number: each[0] for number, each in values.items()}, has_period)
            try:
                result = evaluation.of(tree)
            except (_Unsound, ArithmeticError):
                continue
            is_derived = len(values) > 1 or (values and evaluation.used_a_period)
            operands = [mention for _, mention in values.values()]
            if is_derived and _comes_to(result, claimed.value) and suits(operands):
                return operands
    return None


def _parse(working: str) -> ast.expr | None:
    """Of "20 = 120 - 100" or "120 - 100 = 20", the side that has the arithmetic."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", working[:MAX_LENGTH]).translate(_SIGNS)
    text = max(re.split("[=≈:]", text), key=lambda side: len(re.findall(r"[\d)] *[-+*/]", side)))
    try:
        tree = ast.parse(re.sub(r"(?<![\d.])0+(?=\d)", "", re.sub(r"[^\d.+\-*/()]+", " ", text)).strip(), mode="eval")
    except (SyntaxError, MemoryError, RecursionError):
        return None
    allowed = ast.Constant, ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.USub, ast.UAdd
    is_sound = all(isinstance(node, allowed) for node in ast.walk(tree.body)) and "..." not in text
    return tree.body if is_sound else None


def _readings(
    number: float, known: Sequence[Mention], scale: float, uses: int
) -> list[tuple[_Quantity, Mention] | None]:
    """What a number may stand for. None is a constant."""
    found: dict[_Quantity, Mention] = {}
    # A table of accounts writes its currency only in its first row and its totals.
    money = (each.value for each in known if each.is_in_table and each.value.is_money)
    currencies = sorted({value.unit.dimension for value in money if value.unit})
    for mention in known:
        value = mention.value
        for amount in value.amounts if value.spelling != "loose" and value.kind != "identifier" else ():
            size = amount.size * (scale if scale in (*value.scales, *value.unstated_scales) else 1)
            if value.kind == "percent" and any(math.isclose(number, each) for each in (size, size / 100)):
                found.setdefault(_Quantity(size / 100, "ratio"), mention)
            elif value.kind == "percent" and math.isclose(abs(number - 1), size / 100):  # 1.03 for a rise of 3 %.
                found.setdefault(_Quantity(number, "ratio"), mention)
            elif value.kind != "percent" and _is_written_as(number, amount.size, value):
                unit = value.unit
                dimension = "date" if value.kind in ("year", "date") else unit.dimension if unit else ""
                found.setdefault(_Quantity(size * (unit.factor if unit else 1), dimension), mention)
                for currency in currencies if mention.is_in_table and not dimension else ():
                    found.setdefault(_Quantity(size, currency), mention)
    # A growth rate uses its base twice. More than that makes numbers out of nothing, unless the source repeats it too.
    occurrences = sum(any(math.isclose(number, amount.size) for amount in each.value.amounts) for each in known)
    return [*(found.items() if uses <= max(2, occurrences + 1) else ()), None]


def _is_written_as(number: float, size: float, value: Value) -> bool:
    """1.2 million may be written as 1.2, 1200 or 1200000."""
    if math.isclose(number, size):
        return True
    if not (number and size and (value.is_scaled or value.scales or value.unstated_scales)):
        return False
    power = math.log10(size / number)
    return math.isclose(power, round(power), abs_tol=1e-9) and (round(power) % 3 == 0 or round(power) in (4, 8))


class _Evaluation:
    def __init__(self, values: dict[float, _Quantity], has_period: bool) -> None:
        self.used_a_period = False
        self._values = values
        self._has_period = has_period

    def of(self, node: ast.expr) -> _Quantity:
        match node:
            case ast.Constant(value=int() | float() as number):
                return self._values.get(number) or _Quantity(number, is_constant=True)
            case ast.UnaryOp(op=sign, operand=operand):
                inner = self.of(operand)
                return _Quantity(
                    -inner.size if isinstance(sign, ast.USub) else inner.size, inner.dimension, inner.is_constant
                )
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return self._compounded(self.of(left), right)
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
                return _added(self.of(left), self.of(right), -1 if isinstance(sign, ast.Sub) else 1)
            case ast.BinOp(left=left, op=sign, right=right) if ast.dump(left) != ast.dump(right):
                return self._multiplied(left, right, -1 if isinstance(sign, ast.Div) else 1)
        raise _Unsound

    def _multiplied(self, left: ast.expr, right: ast.expr, power: int) -> _Quantity:
        one, other = self.of(left), self.of(right)
        if "date" in (one.dimension, other.dimension) or (one.is_constant and (other.is_constant or power < 0)):
            raise _Unsound
        if one.is_constant or other.is_constant:
            figure, constant = (other, one.size) if one.is_constant else (one, other.size)
            is_mean = power < 0 and constant == _addends(left) > 1
            return _Quantity(
                figure.size * (constant if is_mean else self._factor(constant, figure)) ** power, figure.dimension
            )
        if power < 0 and (one.dimension == other.dimension or not one.dimension):
            dimension = "ratio" if other.dimension != "time" or one.dimension else ""
        else:
            dimension = next(
                (each for each in (one.dimension, other.dimension) if each not in ("ratio", "time", "")), ""
            )
        if other.dimension == "time" != one.dimension or one.dimension == "time" != other.dimension:
            return self._with_duration(one, other, power, dimension)
        return _Quantity(
            one.size * other.size**power, dimension or ("ratio" if one.dimension == other.dimension == "ratio" else "")
        )

    def _with_duration(self, one: _Quantity, other: _Quantity, power: int, dimension: str) -> _Quantity:
        """A rent times 6 months is six rents, so a duration counts as the number that was written."""

        def as_written(quantity: _Quantity) -> float:
            written = (number for number, each in self._values.items() if each == quantity and each.dimension == "time")
            return next(written, quantity.size)

        return _Quantity(as_written(one) * as_written(other) ** power, dimension)

    def _factor(self, constant: float, figure: _Quantity) -> float:
        is_power_of_ten = constant > 0 and math.isclose(power := math.log10(constant), round(power))
        if is_power_of_ten or (figure.dimension in ("time", "data") and constant in (*PERIODS, 1024)):
            return 1  # A change of scale or unit, which the values know already.
        if constant not in PERIODS or not self._has_period:
            raise _Unsound
        self.used_a_period = True
        return constant

    def _compounded(self, base: _Quantity, exponent: ast.expr) -> _Quantity:
        """As in (end / start) ** (1 / years)."""
        is_root = (
            isinstance(exponent, ast.BinOp) and isinstance(exponent.op, ast.Div) and ast.unparse(exponent.left) == "1"
        )
        periods = exponent.right if isinstance(exponent, ast.BinOp) and is_root else exponent
        count = float(str(periods.value)) if isinstance(periods, ast.Constant) else self.of(periods).size / YEAR
        if base.dimension != "ratio" or base.size <= 0 or not 0 < count <= MAX_PERIODS:
            raise _Unsound
        return _Quantity(base.size ** (1 / count if is_root else count), "ratio")


def _added(one: _Quantity, other: _Quantity, sign: int) -> _Quantity:
    if one.is_constant or other.is_constant:
        # The only constant to add to is a whole: 1, or 100 %.
        figure, constant = (other, one.size) if one.is_constant else (one, other.size)
        if figure.is_constant or (figure.dimension, constant) not in (("ratio", 1), ("ratio", 100), ("", 100)):
            raise _Unsound
        whole = _Quantity(1, "ratio") if figure.dimension else _Quantity(100)
        one, other = (whole, other) if one.is_constant else (one, whole)
    if one.dimension == other.dimension == "date" and sign < 0:
        return _Quantity((one.size - other.size) * YEAR, "time")
    if one.dimension == "date" and other.dimension == "time":
        return _Quantity(one.size + sign * other.size / YEAR, "date")
    dimensions = {one.dimension, other.dimension}
    if len(dimensions - {""}) > 1 or "date" in dimensions or dimensions == {"", "ratio"}:
        raise _Unsound
    return _Quantity(one.size + sign * other.size, max(dimensions))


def _addends(node: ast.expr) -> int:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)
    return _addends(node.left) + _addends(node.right) if isinstance(node, ast.BinOp) and is_sum else 1


def _comes_to(result: _Quantity, claimed: Value) -> bool:
    """Apart from its sign, which is often in a word such as "fell"."""
    if (claimed.kind == "year") != (result.dimension == "date"):
        return False
    return any(
        rounds_to(size, amount.times(scale), claimed.hedge)
        for size in _in_units_of(claimed, abs(result.size), result.dimension)
        for amount in claimed.amounts
        for scale in (1, *claimed.scales)
    )


def _in_units_of(claimed: Value, size: float, dimension: str) -> Iterator[float]:
    if claimed.kind == "percent":
        yield from [size * 100] if dimension == "ratio" else [size] if not dimension else []
    elif claimed.unit and dimension not in ("", "ratio"):
        yield from [size / claimed.unit.factor] if claimed.unit.dimension == dimension else []
    else:
        yield size / YEAR if dimension == "time" else size
        if dimension == "ratio" and not claimed.unit:
            yield size * 100  # Percentage points.
