import time
from types import SimpleNamespace

import pytest

from extraction.llm import loop
from tests.extraction.tool_vendors import ToolVendors


@pytest.fixture
def server():
    with ToolVendors() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the loop would have slept."""
    slept = []
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=time.monotonic, sleep=slept.append))
    return slept
