import numpy as np

from extraction.ocr.alphabet import ALPHABET, ASCII
from extraction.ocr.decoding import decode


def frames(text, classes):
    """One frame a character; a full stop is a blank."""
    chances = np.zeros((len(text), classes), np.float32)
    for at, char in enumerate(text):
        chances[at, 0 if char == "." else ALPHABET.index(char)] = 1
    return chances


def decoded(own, stock):
    return decode(frames(own, len(ALPHABET)), frames(stock, 1 + len(ASCII)))


def test_stray_letters_over_hangul_are_ignored():
    chars = decoded("합...계....1.0.0", "L.I.7....1.0.0")
    assert [(char.text, char.confidence) for char in chars] == [(text, 1) for text in "합계100"]


def test_a_digit_that_the_two_readings_differ_on_is_doubtful_and_keeps_both():
    first, second = decoded("3.5", "8.5")
    assert {first.text, first.runners_up[0][0]} == {"3", "8"}
    assert first.confidence < 0.7 < second.confidence


def test_a_digit_that_one_reading_missed_is_kept_but_doubtful():
    for own, stock in (("1.0...0", "1.0.0.0"), ("1.0.0.0", "1.0...0")):
        chars = decoded(own, stock)
        assert "".join(char.text for char in chars) == "1000"
        assert chars[2].confidence < 0.85


def test_wavering_between_two_syllables_gives_one():
    assert len(decoded("국극...민", "......")) == 2
