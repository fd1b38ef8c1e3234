"""Each real SDK against the loopback server: the good reply and every way to fail."""

import base64
import io
import json
import logging
import re
import socket

import pytest
from PIL import Image

from extraction.llm.client import Client
from extraction.llm.errors import VendorError
from extraction.llm.settings import KEY_VARIABLES, VENDORS, read_settings
from extraction.llm.types import JsonRequest, Message
from extraction.model_reader.asking import wait_before_next_round
from tests.extraction.model_reader.papers import CLEAN, codes, document
from tests.extraction.vendors import Reply, sent_schema

pytestmark = pytest.mark.parametrize("vendor", VENDORS)


def builtin_stands(result, code):
    return (result.reader, result.decision, result.document.total_krw, codes(result)) == (
        "builtin",
        "post",
        8_700,
        [code],
    )


@pytest.mark.parametrize("version", ["2", "3"])
def test_strict_output(ask, server, vendor, version):
    keys = ("total_krw", "total_status", "purchased_on", "category")
    reply = document() if version == "3" else {"schema_version": "2"} | {key: document()[key] for key in keys}
    result = ask(CLEAN, reply, vendor=vendor, version=version)
    assert (result.reader, result.decision, result.findings) == (vendor, "post", [])
    assert result.document.model_dump(mode="json") == reply
    (attempt,) = result.consultation.attempts
    assert (attempt.stage, attempt.input_tokens, attempt.output_tokens) == ("passed", 100, 20)
    assert json.loads(attempt.raw_reply) == reply
    assert set(sent_schema(vendor, server.requests[0])["properties"]) == set(reply)


def test_the_server_does_reject_a_schema_that_was_not_translated(server, vendor):
    schema = {"type": "object", "properties": {"won": {"type": "integer", "minimum": 0, "const": 1}}}
    with pytest.raises(VendorError, match="HTTP 400") as caught:
        Client(read_settings(vendor, server.environment(vendor))).complete(
            JsonRequest("s", (Message("user", "u"),), "n", schema, 9)
        )
    assert ("minimum" in caught.value.detail) == (vendor == "anthropic")


def test_other_output_modes_put_the_schema_in_the_prompt(ask, server, vendor):
    for mode in ("instructions",) if vendor == "anthropic" else ("instructions", "json"):
        assert ask(CLEAN, document(), vendor=vendor, env={"JANGBU_MODEL_OUTPUT": mode}).reader == vendor
        assert sent_schema(vendor, server.requests[0]) is None
        assert "additionalProperties" in server.sent()
        assert bool(re.search("json_object|application/json", server.sent())) == (mode == "json")


@pytest.mark.parametrize("ending", ["refusal", "filtered", "unknown"])
def test_a_valid_document_that_did_not_end_properly_is_never_parsed(ask, server, vendor, ending):
    result = ask(CLEAN, Reply(document(), ending), vendor=vendor)
    # Anthropic has one reason for both, and Gemini has no refusal of its own.
    same = {"anthropic": "refusal", "gemini": "filtered"}.get(vendor, ending)
    assert builtin_stands(result, "model_broken" if ending == "unknown" else f"model_{same}")
    assert (result.consultation.stage, len(server.requests)) == ("completion", 1)


@pytest.mark.parametrize(
    "reply",
    [Reply(""), Reply(wire=b""), Reply(wire=b"{}"), Reply(wire=b"<html>"), Reply(document(), drop_halfway=True)],
    ids=["no text", "no body", "empty object", "not JSON", "dropped"],
)
def test_broken_replies(ask, vendor, reply):
    assert builtin_stands(ask(CLEAN, reply, vendor=vendor), "model_broken")


def test_a_cut_off_gets_one_try_with_a_higher_cap(ask, server, vendor):
    assert ask(CLEAN, Reply('{"schema', "cut_off"), document(), vendor=vendor).reader == vendor
    assert ["4096" in server.sent(0), "16384" in server.sent(1)] == [True, True]
    assert builtin_stands(ask(CLEAN, Reply(document(), "cut_off"), vendor=vendor), "model_cut_off")
    assert len(server.requests) == 2


def test_one_repair_request_quotes_the_errors(ask, server, vendor):
    result = ask(CLEAN, document(total_krw="12,000원"), document(), vendor=vendor)
    assert [attempt.stage for attempt in result.consultation.attempts] == ["schema", "passed"]
    assert "total_krw: Input should be a valid integer" in server.sent(1)
    assert builtin_stands(ask(CLEAN, document(id=7), '{"items": [1,]}', vendor=vendor), "model_syntax")
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "waits"),
    [
        (Reply(status=429, headers={"Retry-After": "17"}), [17, 17, None]),
        (Reply(status=429, headers={"Retry-After": "86400"}), [None, None, None]),
        (Reply(status=503), [1, 2, None]),
        (Reply(status=404), [None, None, None]),
    ],
    ids=["429", "429 for a day", "503", "404"],
)
def test_http_errors_are_retried_by_the_caller_within_bounds(ask, server, vendor, reply, waits):
    result = ask(CLEAN, reply, vendor=vendor)
    assert builtin_stands(result, "model_unavailable")
    assert [wait_before_next_round(result.consultation, rounds) for rounds in (1, 2, 3)] == waits
    assert len(server.requests) == 1


def test_a_server_that_drips_is_cut_off_at_the_timeout(ask, vendor):
    result = ask(CLEAN, Reply(document(), drip_seconds=2), vendor=vendor, env={"JANGBU_MODEL_TIMEOUT": "1"})
    assert (result.consultation.attempts[0].problem, result.consultation.retry_after) == ("timeout", 0)


def test_a_server_that_is_down(ask, vendor):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        result = ask(CLEAN, "", vendor=vendor, env={"JANGBU_BASE_URL": address, "JANGBU_MODEL_TIMEOUT": "5"})
    assert builtin_stands(result, "model_unavailable")


def test_a_wrong_key_is_neither_retried_nor_kept_nor_logged(ask, vendor, caplog):
    caplog.set_level(logging.DEBUG)
    result = ask(CLEAN, document(), vendor=vendor, env={KEY_VARIABLES[vendor][0]: "wrong-secret-key"})
    assert builtin_stands(result, "model_bad_key")
    assert result.consultation.retry_after is None
    assert "wrong-secret" not in result.model_dump_json() + caplog.text


def test_the_picture_goes_only_when_allowed_and_without_metadata(ask, server, vendor):
    photo, exif = io.BytesIO(), Image.Exif()
    exif[0x010F] = "SecretCamera"
    Image.new("RGB", (900, 2500), "white").save(photo, "JPEG", exif=exif)
    ask(CLEAN, document(), vendor=vendor)
    assert "image/jpeg" not in server.sent()
    assert ask(CLEAN, document(), vendor=vendor, image_of=photo.getvalue()).consultation.sent_image
    slices = [base64.urlsafe_b64decode(text) for text in re.findall(r'[",]([/_]9j[/_][^"]+)', server.sent())]
    assert [Image.open(io.BytesIO(each)).size for each in slices] == [(900, 1500), (900, 1060)]
    assert not any(b"SecretCamera" in each for each in slices)
