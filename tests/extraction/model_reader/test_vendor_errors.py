"""What the second reading does with each vendor's own errors, through the real SDKs."""

import pytest

from extraction.llm.settings import VENDORS
from extraction.model_reader.asking import wait_before_next_round
from tests.extraction.model_reader.papers import CLEAN, codes, document
from tests.extraction.vendor_errors import OUT_OF_QUOTA, RATE_LIMITED, TOO_LARGE, failing
from tests.extraction.vendors import Reply, sent_schema


@pytest.mark.parametrize(("vendor", "reply"), OUT_OF_QUOTA)
def test_an_empty_account_is_named_and_not_asked_again(ask, server, vendor, reply):
    result = ask(CLEAN, reply, vendor=vendor)
    assert codes(result) == ["model_out_of_quota"]
    assert result.decision == "post"
    assert wait_before_next_round(result.consultation, 1) is None
    assert len(server.requests) == 1


@pytest.mark.parametrize(("vendor", "reply", "seconds"), RATE_LIMITED)
def test_a_wait_in_the_body_is_kept(ask, vendor, reply, seconds):
    assert wait_before_next_round(ask(CLEAN, reply, vendor=vendor).consultation, 1) == seconds


@pytest.mark.parametrize("vendor", ["openai", "openai-compatible"])
def test_an_error_that_comes_with_200_is_retried_and_costs_nothing(ask, vendor):
    body = {"status": "failed", "error": {"code": "server_error", "message": "No."}, "usage": {"input_tokens": 100}}
    asked = ask(CLEAN, failing(200, body), vendor=vendor).consultation
    assert wait_before_next_round(asked, 1) == 1
    assert asked.tokens == 0


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_schema_that_is_refused_goes_into_the_prompt_and_the_reply_is_still_validated(ask, server, vendor):
    server.strict_refusal = TOO_LARGE[vendor]
    result = ask(CLEAN, document(total_krw="12,000원"), document(), vendor=vendor)
    assert [attempt.stage for attempt in result.consultation.attempts] == ["request", "schema", "passed"]
    assert result.consultation.output == "instructions"
    assert sent_schema(vendor, server.requests[1]) is None
    assert "additionalProperties" in server.sent(1)


def test_strict_is_given_up_only_once(ask, server):
    assert codes(ask(CLEAN, Reply("No.", status=400), vendor="gemini")) == ["model_unavailable"]
    assert len(server.requests) == 2
