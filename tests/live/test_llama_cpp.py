"""Constrained decoding against a real llama.cpp server. A tiny model's values are nonsense: this tests shape."""

import os
from datetime import date, timedelta

import pytest

from extraction.llm.settings import ModelSettings
from extraction.model_reader.asking import ask
from extraction.model_reader.prompt import first_request

TODAY = date(2026, 12, 25)
RECEIPTS = 20


def first_reply(output, number):
    url = os.environ["LLAMA_SERVER_URL"]
    settings = ModelSettings(
        "openai-compatible", "local", base_url=url, output=output, timeout_seconds=300, max_tokens=120
    )
    won = 4_500 + 700 * number
    rows = ["달토끼 분식", f"{TODAY - timedelta(days=9 * number)} 12:30", f"김밥\t1\t{won:,}", f"합계\t{won:,}"]
    # A budget of one token allows the first request and no second chance.
    return ask(settings, first_request(settings, "2", rows, TODAY), "2", tokens_left=1).attempts[0]


@pytest.mark.parametrize("output", ["strict", "json", "instructions"])
def test_schema_valid_replies(output, capsys):
    attempts = [first_reply(output, number) for number in range(RECEIPTS)]
    stages = [attempt.stage.value for attempt in attempts]
    with capsys.disabled():
        failed = {stage: stages.count(stage) for stage in set(stages) - {"meaning"}}
        print(f"\n{output}: {stages.count('meaning')} of {RECEIPTS} schema-valid; stopped at {failed}")
    assert "request" not in stages
    if output == "strict":
        # A grammar cannot tie total_krw to total_status or know that a day exists; all else it must enforce.
        allowed = ("object: Value error", "purchased_on: Input should be a valid date")
        assert "meaning" in stages
        assert all(each.stage == "meaning" or each.problem.startswith(allowed) for each in attempts)
