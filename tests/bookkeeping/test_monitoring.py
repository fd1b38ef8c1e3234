import io
import json
import logging

import pytest
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families
from pythonjsonlogger.json import JsonFormatter

from bookkeeping.common.logs import Discreet
from bookkeeping.receipts import reading
from bookkeeping.receipts.models import Reading
from bookkeeping.shops import services
from extraction import pipeline

SECRET = "합계 " + str(8_700 * 9)


@pytest.fixture
def log(caplog):
    output = io.StringIO()
    handler = logging.StreamHandler(output)
    handler.setFormatter(JsonFormatter(json_ensure_ascii=False))
    handler.addFilter(Discreet())
    caplog.set_level("INFO", "bookkeeping")
    logging.getLogger().addHandler(handler)
    yield output
    logging.getLogger().removeHandler(handler)


def fail(*arguments, **options):
    raise ValueError(SECRET) from KeyError(SECRET)


def test_a_failed_reading_logs_where_but_not_what(log, queued, monkeypatch):
    monkeypatch.setattr(pipeline, "extract", fail)
    reading.read(queued().pk)
    assert "ValueError" in log.getvalue() and "in fail" in log.getvalue()
    assert SECRET not in log.getvalue()


def test_a_links_token_stays_out_of_the_log_even_on_an_error(log, shop, monkeypatch):
    token = services.invite(shop, email="new@example.com", role="employee")
    monkeypatch.setattr("bookkeeping.shops.views.entrance.render", fail)
    assert Client(raise_request_exception=False).get(f"/join/{token}/?q={SECRET}").status_code == 500
    last = json.loads(log.getvalue().splitlines()[-1])
    assert (last["route"], last["status"]) == ("/join/<str:token>/", 500)
    assert token not in log.getvalue() and SECRET not in log.getvalue()


def test_metrics_are_off_until_there_is_a_token_and_then_need_it(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "scrape"
    assert client.get("/metrics", headers={"Authorization": "Bearer other"}).status_code == 401


def test_metrics_give_the_queue_the_stages_and_the_decisions(client, settings, queued, read):
    settings.METRICS_TOKEN = "scrape"
    queued(), read(), read(total_krw=1)
    Reading.objects.update(seconds={"ocr": 1.5})
    families = text_string_to_metric_families(client.get("/metrics", headers={"Authorization": "Bearer scrape"}).text)
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert found["jangbu_queue_length", "receipts"] == found["jangbu_decisions", "posted"] == 1
    assert found["jangbu_decisions", "confirm"] == 1
    assert found["jangbu_queue_age_seconds", "receipts"] > 0
    assert found["jangbu_stage_seconds", "95", "ocr"] == 1.5
