"""Whether a model is configured, and when it is asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from extraction.llm.settings import VENDORS, ModelSettings, Vendor, choice, read_settings

Policy = Literal["when-unsure", "always"]
READERS: tuple[Literal["builtin"] | Vendor, ...] = ("builtin", *VENDORS)


@dataclass(frozen=True)
class ModelReader:
    settings: ModelSettings
    policy: Policy = "when-unsure"


def configured_reader(environ: Mapping[str, str], name: str | None = None) -> ModelReader | None:
    """None for the built-in reader alone. A reader that is asked for by ``name`` is always used."""
    if name:
        environ = {**environ, "JANGBU_READER": name, "JANGBU_MODEL_POLICY": "always"}
    vendor = choice(environ, "JANGBU_READER", READERS)
    if vendor == "builtin":
        return None
    return ModelReader(read_settings(vendor, environ), choice(environ, "JANGBU_MODEL_POLICY", get_args(Policy)))
