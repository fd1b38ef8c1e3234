import pytest

from extraction.model_reader.config import configured_reader
from extraction.model_reader.consulting import consult
from tests.extraction.paper import TODAY, extraction_of
from tests.extraction.vendors import FakeVendors


@pytest.fixture(scope="module")
def server():
    with FakeVendors() as vendors:
        yield vendors


@pytest.fixture(scope="module")
def ask(server):
    """Read a text receipt, then consult a model that gives these replies."""

    def run(text, *replies, vendor="openai-compatible", version="3", env=None, **options):
        server.will_say(*replies)
        reader = configured_reader(server.environment(vendor, **{"JANGBU_MODEL_POLICY": "always", **(env or {})}))
        return consult(extraction_of(text, version), reader, today=TODAY, **options)

    return run
