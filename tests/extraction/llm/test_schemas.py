import subprocess
import sys

import pytest
from pydantic import BaseModel, create_model

from extraction.llm.errors import SettingsError
from extraction.llm.schemas import SchemaError, vendor_schema
from extraction.model_reader.config import configured_reader
from extraction.schema import ReceiptV3


def test_what_a_vendor_rejects_moves_into_the_description():
    kept, moved = (
        vendor_schema(ReceiptV3, name)["properties"]["total_krw"]["anyOf"][0] for name in ("openai", "anthropic")
    )
    assert kept["minimum"] == 0
    assert "minimum" not in moved
    assert "minimum: 0" in moved["description"]


class Loose(BaseModel):
    title: str = "a field may share a keyword's name"


def test_objects_are_closed_and_every_key_is_required():
    assert vendor_schema(Loose, "openai") == {
        "type": "object",
        "properties": {"title": {"type": "string"}},
        "required": ["title"],
        "additionalProperties": False,
    }


class Tree(BaseModel):
    branches: list["Tree"]


def nested(depth):
    return create_model(f"Level{depth}", inner=(nested(depth - 1), ...)) if depth else Loose


@pytest.mark.parametrize(
    ("model", "vendor", "message"),
    [
        (create_model("Wide", **{f"f{n}": (int | None, ...) for n in range(17)}), "anthropic", "17 union"),
        (nested(10), "openai", "11 levels"),
        (Tree, "gemini", "contains itself"),
    ],
)
def test_limits_are_checked_before_sending(model, vendor, message):
    with pytest.raises(SchemaError, match=message):
        vendor_schema(model, vendor)


@pytest.mark.parametrize(
    ("environ", "names"),
    [
        ({"JANGBU_READER": "gpt"}, "JANGBU_READER"),
        ({"JANGBU_READER": "openai", "OPENAI_API_KEY": "k"}, "JANGBU_MODEL"),
        ({"JANGBU_READER": "Gemini", "JANGBU_MODEL": "m"}, "GEMINI_API_KEY"),
        ({"JANGBU_READER": "openai-compatible", "JANGBU_MODEL": "m"}, "JANGBU_BASE_URL"),
        ({"JANGBU_READER": "openai", "JANGBU_MODEL": "m", "OPENAI_API_KEY": "k", "JANGBU_MODEL_POLICY": "x"}, "POLICY"),
    ],
)
def test_a_bad_setting_is_named(environ, names):
    with pytest.raises(SettingsError, match=names):
        configured_reader(environ)


def test_a_key_alone_turns_nothing_on_and_no_sdk_is_imported():
    assert configured_reader({"OPENAI_API_KEY": "k"}) is None
    probe = "import sys, extraction.cli; sys.exit(bool({'openai', 'anthropic', 'google.genai'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0
