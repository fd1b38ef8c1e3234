"""Which model to call, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar, get_args
from urllib.parse import urlsplit

from extraction.llm.errors import SettingsError

Vendor = Literal["openai", "anthropic", "gemini", "openai-compatible"]
# strict: the server enforces the schema. json: it enforces only JSON. instructions: the prompt alone asks for it.
OutputMode = Literal["strict", "json", "instructions"]
Choice = TypeVar("Choice", bound=str)

VENDORS: tuple[Vendor, ...] = get_args(Vendor)
KEY_VARIABLES: dict[Vendor, tuple[str, ...]] = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "openai-compatible": ("OPENAI_API_KEY",),
}
# The SDKs read these themselves; they are read here too, so that a shop's consent names the real recipient.
_URL_VARIABLES: dict[Vendor, str] = {
    "openai": "OPENAI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
    "openai-compatible": "OPENAI_BASE_URL",
}
_HOSTS: dict[Vendor, str] = {
    "openai": "api.openai.com",
    "anthropic": "api.anthropic.com",
    "gemini": "generativelanguage.googleapis.com",
}


@dataclass(frozen=True)
class ModelSettings:
    vendor: Vendor
    model: str
    api_key: str = field(default="", repr=False)
    base_url: str | None = field(default=None, repr=False)
    output: OutputMode = "strict"
    timeout_seconds: int = 60
    max_tokens: int = 4096

    @property
    def host(self) -> str:
        """Where requests go."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2] if self.base_url else _HOSTS[self.vendor]


def choice(environ: Mapping[str, str], name: str, choices: tuple[Choice, ...]) -> Choice:
    """A variable's value; the first choice is the default."""
    value = environ.get(name, "").strip().lower() or choices[0]
    for each in choices:
        if each == value:
            return each
    raise SettingsError(f"{name} must be one of: {', '.join(choices)}.")


def whole_number(environ: Mapping[str, str], name: str, default: int) -> int:
    value = environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise SettingsError(f"{name} must be a whole number of 1 or more.")
    return int(value)


def read_settings(vendor: Vendor, environ: Mapping[str, str]) -> ModelSettings:
    def first(*names: str) -> str:
        return next(filter(None, (environ.get(name, "").strip() for name in names)), "")

    model, key = first("JANGBU_MODEL"), first(*KEY_VARIABLES[vendor])
    base_url = first("JANGBU_BASE_URL", _URL_VARIABLES[vendor])
    if not model:
        raise SettingsError(f"Set JANGBU_MODEL to the name of the model that {vendor} should run.")
    if not key and vendor != "openai-compatible":
        raise SettingsError(f"Set {KEY_VARIABLES[vendor][0]} to use {vendor}.")
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(f"{KEY_VARIABLES[vendor][0]} holds characters that no key has. Copy it again.")
    if (base_url or vendor == "openai-compatible") and not base_url.startswith(("http://", "https://")):
        raise SettingsError("Set JANGBU_BASE_URL to the server's address, such as http://127.0.0.1:11434/v1.")
    output: OutputMode = choice(environ, "JANGBU_MODEL_OUTPUT", get_args(OutputMode))
    if output == "json" and vendor == "anthropic":
        raise SettingsError("Anthropic has no JSON mode. Set JANGBU_MODEL_OUTPUT to strict or instructions.")
    return ModelSettings(
        vendor,
        model,
        key,
        base_url or None,
        output,
        whole_number(environ, "JANGBU_MODEL_TIMEOUT", ModelSettings.timeout_seconds),
        whole_number(environ, "JANGBU_MODEL_MAX_TOKENS", ModelSettings.max_tokens),
    )
