"""From a reply's text to a validated object: first syntax, then schema."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from extraction.errors import ExtractionError
from extraction.llm.schemas import vendor_schema
from extraction.llm.types import JsonSchema

Model = TypeVar("Model", bound=BaseModel)
_REASONING = re.compile(r"\s*<(think|thinking|reasoning)>.*?</\1>", re.DOTALL)
_MAX_WRAPPING = 600
_MAX_ERRORS = 12


class ReplySyntaxError(ExtractionError):
    pass


class ReplySchemaError(ExtractionError):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return found


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def parse_object(text: str) -> dict[str, Any]:
    """Exactly one JSON object. A reasoning block, a sentence or a code fence around it is let go; nothing is mended."""
    if reasoning := _REASONING.match(text):
        text = text[reasoning.end() :]
    if (start := text.find("{")) < 0:
        raise ReplySyntaxError("There is no JSON object.")
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_no_constant)
    try:
        found, end = decoder.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        raise ReplySyntaxError(f"The JSON is not valid: {error}") from error
    before, after = text[:start], text[end:]
    if before.rstrip().endswith("[") or re.search("[{}]", after) or len(before + after) > _MAX_WRAPPING:
        raise ReplySyntaxError("The reply holds more than one JSON object and a short sentence.")
    return dict(found)


def validate_object(data: dict[str, Any], model: type[Model]) -> Model:
    """Against the model's own constraints, whatever the vendor was sent. Only the letter case of enums is forgiven."""
    try:
        return model.model_validate_json(json.dumps(_fold_enums(data, vendor_schema(model, "gemini"))), strict=True)
    except RecursionError as error:
        raise ReplySchemaError("The object is nested too deeply.") from error
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, each['loc'])) or 'object'}: {each['msg']}"[:200]
            for each in error.errors()[:_MAX_ERRORS]
        )
        raise ReplySchemaError("\n".join(problems)) from error


def _fold_enums(value: object, schema: JsonSchema) -> object:
    for option in schema.get("anyOf", [schema]):
        if isinstance(value, str) and "enum" in option:
            return next((each for each in option["enum"] if str(each).casefold() == value.casefold()), value)
        if isinstance(value, dict) and "properties" in option:
            return {key: _fold_enums(each, option["properties"].get(key, {})) for key, each in value.items()}
        if isinstance(value, list) and "items" in option:
            return [_fold_enums(each, option["items"]) for each in value]
    return value
