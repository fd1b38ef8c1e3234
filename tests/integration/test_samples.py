"""Rendered receipts through HTTP, the SQLite broker, a Celery worker and real OCR."""

from datetime import timedelta

import pytest

from tests.integration.server import LAST_MONTHS_END, Server
from tools.samples import EXPECTED_KRW, sample

pytestmark = pytest.mark.needs("font")

STATUSES = {
    "clean": "posted",
    "mismatch_10": "posted",
    "mismatch_11": "confirm",
    "no_total": "posted",
    "total_blurred": "retake",
    "zero": "posted",
    "refund": "posted",
    "two_receipts": "confirm",
}


@pytest.fixture(scope="module", params=["ppocr", pytest.param("tesseract", marks=pytest.mark.needs("tesseract"))])
def results(request, tmp_path_factory):
    days = (LAST_MONTHS_END - timedelta(days=number) for number in range(len(STATUSES)))
    with Server(tmp_path_factory.mktemp("serve"), JANGBU_OCR=request.param) as server:
        server.sign_in_as_new_owner()
        server.upload({name: sample(name, day) for name, day in zip(STATUSES, days, strict=True)})
        found = server.results()
        assert server.query("SELECT DISTINCT engine FROM receipts_reading") == [(request.param,)], server.log()
    return found


@pytest.mark.parametrize("name", STATUSES)
def test_a_sample_ends_as_it_should(results, name):
    assert results[name] == (STATUSES[name], EXPECTED_KRW[name])
