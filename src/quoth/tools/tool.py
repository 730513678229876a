"""A typed function as a tool."""

import inspect
import json
import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Self, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from quoth.errors import ToolError
from quoth.models.interface import ToolSpec
from quoth.tools.results import ToolResult

WHY = {"type": "string", "description": "Your reason, in one short sentence."}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: type[BaseModel]
    function: Callable[..., Awaitable[ToolResult]]
    """Takes a `ToolContext` and the model's arguments, once it is bound to what else it uses."""
    is_sequential: bool = False
    """Whether it depends on the calls before it in the same step, and so has to wait for them."""
    unoffered: tuple[str, ...] = ()
    """Parameters that are of no use in this run, and would only cost tokens."""

    @property
    def spec(self) -> ToolSpec:
        schema = _schema_of(self.parameters)
        offered = {name: shape for name, shape in schema["properties"].items() if name not in self.unoffered}
        return ToolSpec(self.name, self.description, schema | {"properties": offered})

    def bind(self, *dependencies: object) -> Self:
        return replace(self, function=partial(self.function, *dependencies))

    def read_arguments(self, given: Any) -> dict[str, Any]:
        """A model's arguments, put right as far as their meaning is plain."""
        fields = self.parameters.model_fields
        if not isinstance(given, dict):
            given = {next(iter(fields), ""): given}
        given = {name.lower(): value for name, value in given.items() if value is not None and name != "why"}
        missing = [name for name in fields if fields[name].is_required() and name.lower() not in given]
        stray = [name for name in given if name not in map(str.lower, fields)]
        missing = missing or [name for name in list(fields)[:1] if name.lower() not in given and len(given) == 1]
        if len(missing) == 1 and stray:
            given[missing[0].lower()] = given.pop(stray[0])
        shapes = _schema_of(self.parameters)["properties"]
        arguments = {name: _as_shape(given[name.lower()], shapes[name]) for name in fields if name.lower() in given}
        try:
            checked = self.parameters.model_validate(arguments)
        except ValidationError as error:
            problems = "; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())
            raise ToolError(f"{problems}. {self.name} takes {json.dumps(shapes)}") from None
        return {name: getattr(checked, name) for name in arguments}


def tool(function: Callable[..., Awaitable[ToolResult]]) -> Tool:
    """A built-in tool. Before the `/` come what it is bound to and a `ToolContext`; the rest is for the model."""
    return Tool(function.__name__, describe(function), parameters_of(function), function)


def sequential(made: Tool) -> Tool:
    return replace(made, is_sequential=True)


def describe(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or function.__name__).split())


def parameters_of(function: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints.get(name, str), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind != parameter.POSITIONAL_ONLY
    }
    config = ConfigDict(coerce_numbers_to_str=True, protected_namespaces=(), defer_build=True)
    return create_model(function.__name__, __config__=config, **fields)


def pick_tool(name: str, tools: Iterable[Tool]) -> Tool:
    """The tool meant by `name`, which may be `Search`, `web_search` or `functions.search`."""
    by_name = {each.name.lower(): each for each in tools}
    given = name.strip().lower()
    parts = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if given.rpartition(".")[2] in by_name:
        return by_name[given.rpartition(".")[2]]
    synonyms = {"fetch": "read", "open": "read", "visit": "read", "browse": "read", "google": "search"}
    meant = {synonyms.get(part, part) for part in parts} & by_name.keys()
    if len(meant) != 1:
        raise ToolError(f"There is no tool {name!r}. The tools are: {', '.join(by_name)}.")
    return by_name[meant.pop()]


def _as_shape(value: Any, shape: dict[str, Any]) -> Any:
    if shape.get("type") == "array" and isinstance(value, str):
        try:
            return listed if isinstance(listed := json.loads(value), list) else [value]
        except ValueError:
            return [value] if value else []
    if shape.get("type") == "string" and isinstance(value, list) and len(value) == 1:
        return value[0]
    return None if value == "" and shape.get("format") == "date" else value


@lru_cache(256)
def _schema_of(parameters: type[BaseModel]) -> dict[str, Any]:
    """Without the titles and null branches that pydantic adds: they are sent with every step and say nothing."""
    schema = parameters.model_json_schema(by_alias=False)
    for shape in schema["properties"].values():
        shape.pop("title", None)
        if not shape.get("default"):
            shape.pop("default", None)
        if len(branches := [each for each in shape.get("anyOf", ()) if each != {"type": "null"}]) == 1:
            del shape["anyOf"]
            shape |= branches[0]
    del schema["title"]
    return schema | {"properties": {"why": WHY} | schema["properties"]}
