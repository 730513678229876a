"""Where a program's figures came from. Its output is evidence only if it was worked out from evidence."""

import ast
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping

from quoth.claims.agreement import ANY_SCALE
from quoth.claims.evidence import Evidence
from quoth.claims.mentions import mentions_in
from quoth.errors import ToolError
from quoth.evidence.passage import Passage

# What any calculation may use: places to round to, counts, powers of ten, and units of time.
ORDINARY = {*range(13), 24, 30, 52, 60, 365, 365.25, 3600, 1024, 0.5, *(10.0**power for power in range(-6, 13))}
# Their arguments choose or lay out data, and are none themselves.
SELECTING = {"table", "passage", "range", "ljust", "rjust", "center", "zfill", "startswith", "endswith", "get"}


def inputs_of(code: str, opened: Collection[int], passages: Mapping[int, Passage], question: str) -> tuple[int, ...]:
    """The ids of the passages that a program rests on. Raises ToolError, with the reason, if it supports nothing."""
    tree = ast.parse(code)
    literals = list(dict.fromkeys(_literals(tree)))
    sizes = {each: _sizes(Evidence({each: passage})) for each, passage in passages.items()}
    asked, inputs = _sizes(Evidence({}, question)), list(opened)
    # Rare figures first, so that the passage that holds those is also credited with the years and the like.
    for literal in sorted(literals, key=lambda literal: sum(_among(literal, each) for each in sizes.values())):
        holders = [each for each in sizes if _among(literal, sizes[each])]
        if set(holders) & set(inputs) or (literal in ORDINARY and (inputs or not holders)):
            continue
        if holders:
            inputs.append(max(holders, key=lambda each: sum(_among(other, sizes[each]) for other in literals)))
        elif not _among(literal, asked):
            raise ToolError(f"{literal:g} in the code comes from no passage")
    known = [*asked, *(size for each in inputs for size in sizes.get(each, ()))]
    _check_output(tree, lambda number: _among(number, known))
    return tuple(inputs)


def _check_output(tree: ast.Module, is_known: Callable[[float], bool]) -> None:
    """Every number that is shown must depend on a figure from a source, and one must be more than that figure."""
    founded: set[str] = set()

    def is_founded(node: ast.AST) -> bool:
        return bool(_names(node) & {*founded, "table", "passage"}) or any(map(is_known, _literals(node)))

    # A name is founded if any statement that can change it uses something founded.
    flows = list(_flows(tree))
    while more := {name for names, source in flows if is_founded(source) for name in names} - founded:
        founded |= more
    is_worked_out = False
    for part in _shown(tree):
        if isinstance(part, ast.Constant):
            figures = [each.value for each in mentions_in(str(part.value))]
            label = isinstance(part.value, str) and all(
                each.kind == "number" and len(each.text) < 3 for each in figures
            )
            is_sound = label or all(map(is_known, _literals(part)))
        else:
            is_text = (
                isinstance(part, ast.BinOp) and isinstance(part.left, ast.Constant) and isinstance(part.left.value, str)
            )
            is_sound = is_founded(part) or (is_text and not any(_literals(part)))
            is_worked_out |= is_founded(part)
        if not is_sound:
            raise ToolError("it prints a number that was typed in, or does not depend on any figure from a passage")
    if not is_worked_out:
        raise ToolError("it works out nothing from the passages")


def _literals(node: ast.AST) -> Iterator[float]:
    """The numbers that the code brings in, also inside its strings; but not those that select or format."""
    match node:
        case ast.Constant(value=bool()) | ast.Slice() | ast.Compare():
            return
        case ast.Constant(value=int() | float() as number):
            yield float(number)
        case ast.Constant(value=str() as text):
            values = [each.value for each in mentions_in(re.sub(r"\{[^}]*\}|%[-\d.]+[dfs]", " ", text))]
            yield from (value.amounts[0].size for value in values if value.amounts and value.spelling == "digits")
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as inner) if name in SELECTING:
            yield from _literals(inner)
        case ast.FormattedValue(value=inner) | ast.Subscript(value=inner, slice=ast.Constant()):
            yield from _literals(inner)
        case ast.BinOp(left=ast.Constant(value=str()) as inner, op=ast.Mult()):
            yield from _literals(inner)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _literals(child)


def _flows(tree: ast.Module) -> Iterator[tuple[set[str], ast.AST]]:
    """The names that each statement can change, with what it changes them by."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=targets, value=source):
                yield set().union(*map(_names, targets)), source
            case ast.AugAssign(target=target) | ast.AnnAssign(target=target) | ast.NamedExpr(target=target):
                yield _names(target), node
            case ast.Call(func=ast.Attribute(value=target)):
                yield _names(target), node
            case ast.FunctionDef(name=name, args=arguments):
                yield {name, *(each.arg for each in arguments.args)}, tree
            case ast.For(iter=source) | ast.If(test=source) | ast.While(test=source) | ast.comprehension(iter=source):
                stored = (each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Store))
                yield set().union(*map(_names, stored)), source


def _shown(tree: ast.Module) -> Iterator[ast.expr]:
    """The pieces of what the program prints, and of its last expression."""
    prints = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func) == "print"]
    parts = [argument for call in prints for argument in call.args]
    if tree.body and isinstance(last := tree.body[-1], ast.Expr) and last.value not in prints:
        parts.append(last.value)
    for part in parts:  # It grows as strings and tuples are taken apart.
        match part:
            case ast.JoinedStr(values=inner) | ast.Tuple(elts=inner):
                parts += inner
            case ast.FormattedValue(value=value):
                parts.append(value)
            case _:
                yield part


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _sizes(evidence: Evidence) -> list[float]:
    """With the forms that code may use: 1.2 million also as 1.2, and 3.1 % also as 0.031."""
    sizes: list[float] = []
    for value in (each.value for *_, each in evidence.mentions() if each.value.spelling != "loose"):
        for amount in value.amounts:
            sizes += (amount.size * scale for scale in (1, *(() if value.scales == ANY_SCALE else value.scales)))
            sizes += (amount.size / 100, 1 + amount.size / 100) if value.kind == "percent" else ()
        sizes += (float(digits.replace(",", "")) for digits in re.findall(r"\d[\d,]*(?:\.\d+)?", value.text))
        sizes += (month for _, month, _ in value.days)
    return sizes


def _among(number: float, sizes: Collection[float]) -> bool:
    return any(math.isclose(number, size) for size in sizes)
