"""One pydantic model in, each vendor's dialect of JSON Schema out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from extraction.errors import ExtractionError
from extraction.llm.settings import Vendor
from extraction.llm.types import JsonSchema


class SchemaError(ExtractionError):
    """The model cannot be expressed within the vendor's limits."""


@dataclass(frozen=True)
class Dialect:
    constraints: frozenset[str]  # keywords that it enforces; any other is explained in the description
    formats: frozenset[str] = frozenset()
    max_depth: int | None = None
    max_properties: int | None = None
    max_unions: int | None = None


_RANGES = frozenset({"minimum", "maximum", "minItems", "maxItems"})
_FORMATS = frozenset({"date", "time", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"})
DIALECTS: dict[Vendor, Dialect] = {
    "openai": Dialect(_RANGES | {"pattern"}, _FORMATS, max_depth=10, max_properties=5000),
    "anthropic": Dialect(frozenset(), _FORMATS | {"uri"}, max_unions=16),
    "gemini": Dialect(_RANGES),
    "openai-compatible": Dialect(_RANGES | {"pattern"}, _FORMATS),
}
_DROPPED = ("title", "default", "$defs", "additionalProperties", "required")


def vendor_schema(model: type[BaseModel], vendor: Vendor) -> JsonSchema:
    """Objects are closed, every key is required and references are inlined, which all vendors accept."""
    source, dialect = model.model_json_schema(), DIALECTS[vendor]
    schema = _translate(source, source.get("$defs", {}), dialect, ())
    nodes = list(_walk(schema, 1))
    sizes = {
        "levels of nesting": (max(depth for node, depth in nodes if "properties" in node), dialect.max_depth),
        "properties": (sum(len(node.get("properties", ())) for node, _ in nodes), dialect.max_properties),
        "union-typed properties": (sum("anyOf" in node for node, _ in nodes), dialect.max_unions),
    }
    for what, (size, limit) in sizes.items():
        if limit is not None and size > limit:
            raise SchemaError(f"{model.__name__} has {size} {what}; {vendor} allows {limit}.")
    return schema


def _translate(node: JsonSchema, definitions: JsonSchema, dialect: Dialect, within: tuple[str, ...]) -> JsonSchema:
    if reference := node.get("$ref"):
        if reference in within:
            raise SchemaError(f"{reference} contains itself, which not every vendor allows.")
        siblings = {key: value for key, value in node.items() if key != "$ref"}
        target = definitions[reference.rpartition("/")[2]] | siblings
        return _translate(target, definitions, dialect, (*within, reference))
    if node.get("type") == "object" and "properties" not in node:
        raise SchemaError("An object with free-form keys cannot be closed.")

    result: JsonSchema = {}
    notes = []
    for key, value in node.items():
        if key == "properties":
            result[key] = {name: _translate(each, definitions, dialect, within) for name, each in value.items()}
            result |= {"required": list(value), "additionalProperties": False}
        elif key in ("anyOf", "oneOf"):
            result["anyOf"] = [_translate(each, definitions, dialect, within) for each in value]
        elif key == "items":
            result[key] = _translate(value, definitions, dialect, within)
        elif key == "const":
            result["enum"] = [value]
        elif key in ("type", "enum", "description") or _enforces(dialect, key, value):
            result[key] = value
        elif key not in _DROPPED:
            notes.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    if notes:
        result["description"] = f"{result.get('description', '')} ({', '.join(notes)})".strip()
    return result


def _enforces(dialect: Dialect, key: str, value: object) -> bool:
    if key == "format":
        return value in dialect.formats
    # OpenAI rejects lookaround, and llama.cpp silently drops the whole schema over a class such as \d.
    if key == "pattern" and any(mark in str(value) for mark in ("\\", "(?")):
        return False
    return key in dialect.constraints


def nodes_of(schema: JsonSchema) -> list[JsonSchema]:
    return [node for node, _depth in _walk(schema, 1)]


def _walk(node: JsonSchema, depth: int) -> Iterator[tuple[JsonSchema, int]]:
    yield node, depth
    for each in node.get("anyOf", ()):
        yield from _walk(each, depth)
    for each in (*node.get("properties", {}).values(), *([node["items"]] if "items" in node else ())):
        yield from _walk(each, depth + 1)
