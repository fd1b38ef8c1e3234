"""Tools as a vendor is told of them, checked against its limits before anything is sent."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extraction.llm.replies import validate_object
from extraction.llm.schemas import DIALECTS, SchemaError, nodes_of, vendor_schema
from extraction.llm.settings import Vendor
from extraction.llm.tools import Tool
from extraction.llm.types import JsonSchema

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # what all four accept
_MAX_TOOLS: dict[Vendor, int] = {"openai": 128, "openai-compatible": 128, "anthropic": 20, "gemini": 128}


class Definition(NamedTuple):
    name: str
    description: str
    schema: JsonSchema


def define(tools: Sequence[Tool], vendor: Vendor, *, describe_arguments: bool = True) -> tuple[Definition, ...]:
    """Raises SchemaError."""
    names = [tool.name for tool in tools]
    for name in names:
        if not _NAME.fullmatch(name) or names.count(name) > 1:
            raise SchemaError(f"{name!r} must be a unique name of up to 64 letters, digits, _ or -.")
    if len(tools) > _MAX_TOOLS[vendor]:
        raise SchemaError(f"There are {len(tools)} tools; {vendor} allows {_MAX_TOOLS[vendor]}.")
    defined = tuple(Definition(tool.name, _described(tool), vendor_schema(tool.arguments, vendor)) for tool in tools)
    nodes = [node for each in defined for node in nodes_of(each.schema)]
    unions, limit = sum("anyOf" in node for node in nodes), DIALECTS[vendor].max_unions
    if limit is not None and unions > limit:
        raise SchemaError(f"The tools have {unions} union-typed arguments in all; {vendor} allows {limit}.")
    if not describe_arguments:
        for node in nodes:
            node.pop("description", None)
    return defined


def define_apart(
    tools: Sequence[Tool], vendor: Vendor, *, describe_arguments: bool = True
) -> tuple[tuple[Definition, ...], tuple[Definition, ...]]:
    """Those that the model always sees, and the deferred ones. The limits hold for all of them together."""
    defined = define(tools, vendor, describe_arguments=describe_arguments)
    deferred = {tool.name for tool in tools if tool.deferred}
    return (
        tuple(each for each in defined if each.name not in deferred),
        tuple(each for each in defined if each.name in deferred),
    )


def _described(tool: Tool) -> str:
    """Only the description reaches every vendor, so the examples go there, with every key as strict mode needs."""
    examples = (f"Example: {validate_object(each, tool.arguments).model_dump_json()}" for each in tool.examples)
    return "\n".join([tool.description, *examples])
