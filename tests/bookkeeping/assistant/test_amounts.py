import pytest

from bookkeeping.assistant.amounts import has_unfounded_amount
from bookkeeping.assistant.models import Turn
from bookkeeping.assistant.written_amounts import amounts_in
from extraction.llm.history import Answers, Reply, Said
from extraction.llm.run import Run
from extraction.llm.tools import Result, ToolCall


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("합계는 12,000원이에요.", [12_000]),
        ("합계는12000 원인데", [12_000]),
        ("120만 원", [1_200_000]),
        ("1,200만원", [12_000_000]),
        ("120만여 원", [1_200_000]),
        ("1억 2천만 원", [120_000_000]),
        ("1억 2,345만 6,789원", [123_456_789]),
        ("3만5천원", [35_000]),
        ("3만 5000원", [35_000]),
        ("5천 원", [5_000]),
        ("1.2만", [12_000]),
        ("매출이 1.5억이에요", [150_000_000]),
        ("3만 5천 정도", [35_000]),
        ("백이십만 원", [1_200_000]),
        ("만 이천삼백사십오 원", [12_345]),
        ("₩12,000, ￦ 3만, KRW 500", [12_000, 30_000, 500]),
        ("12,000 won or 1.2 million won", [12_000, 1_200_000]),
        ("3월 15일 3만 원, 이 4만 원", [30_000, 40_000]),
        ("120만 3건", [1_200_000]),
        ("#1042 만 원", [10_000]),
        ("5,000원,7,000원", [5_000, 7_000]),
        ("환불 -5,000원", [5_000]),
        ("천만에요. 직원과 사원, 조원이 공원에서 수백만 원", []),
        ("3만 건, 2만 5천 명, 10만 km, #1042만 15일 만에", []),
        ("제127조 원천징수, 2026 원가", []),
        ("제46조 1,000만 원 한도", [10_000_000]),
        ("합계는 **1,200,000**원", [1_200_000]),
    ],
)
def test_amounts_are_read_as_they_are_written(text, amounts):
    assert [written.won for written in amounts_in(text)] == amounts


def is_flagged(answer, data, question="얼마야?"):
    call = ToolCall(id="1", name="ledger_get_totals", arguments={})
    results = Answers(results=((call, Result.ok(data)),))
    run = Run(history=(Said(text=question), Reply(calls=(call,)), results, Reply(text=answer)))
    return has_unfounded_amount(Turn(question=question, stored_run=run.model_dump_json()))


@pytest.mark.parametrize(
    ("figure", "fair", "unfair"),
    [
        (1_200_000, ["120만 원", "백이십만 원", "₩1,200,000", "0원"], ["130만 원", "12만 원", "₩120,000", "1.2억"]),
        (1_234_567, ["123만 원", "123만 5천 원", "123.5만"], ["124만 원", "120만 원", "1,230,000원", "1,234,568원"]),
        (1_234_567, ["약 120만 원", "120만 원 정도", "120만여 원", "약 1,230,000원"], ["약 100만 원", "약 125만 원"]),
        (14_900, ["1만 5천 원", "1.5만 원"], ["1만 원", "약 1만 원", "15,000원", "계약 15,000원"]),
        (-35_000, ["3만5천원 환급"], ["3만 원 환급"]),
    ],
)
def test_a_figure_may_be_rounded_but_not_changed(figure, fair, unfair):
    data = {"totals": [{"sum_krw": figure}]}
    assert [answer for answer in fair + unfair if is_flagged(answer, data)] == unfair


def test_the_users_own_amount_may_be_repeated_in_other_words():
    assert not is_flagged("35,000원을 적을게요.", {}, question="세제 3만5천원 적어 줘")
    assert not is_flagged("3만 5천 원을 적을게요.", {}, question="세제 35,000 적어 줘")


def test_an_amount_in_a_results_text_counts_but_an_id_or_a_year_does_not():
    data = {"entry_id": 5000, "day": "2026-03-01", "memo": "예약금 2만 원"}
    assert not is_flagged("20,000원", data)
    assert is_flagged("5,000원", data)
    assert is_flagged("2,026원", data)
