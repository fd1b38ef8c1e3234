import numpy as np
import pytest

from extraction.ocr.second_look import combined, stretch_for
from extraction.ocr.strips import Strip
from extraction.ocr.types import TextLine, evenly_spaced

USUAL, NARROW = 0.35, 0.175  # a column's width, in line heights


def line(text, doubtful="", confidence=0.6, runners_up=()):
    chars = [
        char._replace(confidence=confidence, runners_up=runners_up) if char.text in doubtful else char
        for char in evenly_spaced(text, 1.0)
    ]
    return TextLine(chars=tuple(chars), corners=())


def stretch(text, doubtful, column):
    columns = len(text.encode("euc-kr"))
    strip = Strip(np.zeros(2), np.array([1.0, 0.0]), 48 * column * columns, 48, np.zeros(1))
    return stretch_for(line(text, doubtful), strip)


@pytest.mark.parametrize(
    ("text", "doubtful", "column", "wanted"),
    [
        ("합계금액", "합", NARROW, 2.0),
        ("12,800", "8", USUAL, 1.25),
        ("2031-04-17 18:02:11 거래번호 0042 담당 계산원", "7", USUAL, 1.25),
        ("합계금액", "", NARROW, None),
        ("합계금액", "합", USUAL, None),
        ("감사합니다", "감", NARROW, None),
        ("교환은 구입 후 7일 이내에 영수증을 지참", "7", USUAL, None),
    ],
)
def test_only_doubt_about_a_figure_or_oddly_wide_words_earns_a_second_look(text, doubtful, column, wanted):
    assert stretch(text, doubtful, column) == pytest.approx(wanted)


def test_a_digit_that_the_looks_differ_on_is_doubtful_and_keeps_both():
    digit = combined(line("3,500", "3"), line("8,500"), 1.25).chars[0]
    assert (digit.text, digit.runners_up[0][0]) == ("8", "3")
    assert digit.confidence < 0.8


def test_each_syllable_is_taken_from_the_look_that_is_surer_of_it():
    first = line("첨솔식당", "첨", 0.55, (("청", 0.45),))
    second = line("청솔식담", "담", 0.6, (("당", 0.4),))
    assert combined(first, second, 1.25).text == "청솔식당"
