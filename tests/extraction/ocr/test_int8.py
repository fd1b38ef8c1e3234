from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from extraction.ocr import backbone, int8, onnx_models
from extraction.ocr.alphabet import network_input
from extraction.ocr.decoding import stock_text

PRINTED = "2031-04-17 98,650"


@pytest.fixture
def integers(monkeypatch):
    """Weights of seven bits overflow on no CPU, so the rewriting is tested also where the reader does without it."""
    if not onnx_models.multiplies_exactly():
        monkeypatch.setattr(int8, "_LARGEST_WEIGHT", 63)
        monkeypatch.setattr(onnx_models, "multiplies_exactly", lambda: True)


def printed_line():
    line = Image.new("L", (320, 48), 230)
    ImageDraw.Draw(line).text((8, 4), PRINTED, 40, ImageFont.load_default(34))
    return np.asarray(line)


def read_with(session):
    return session.run(None, {"x": network_input(printed_line())})


@pytest.fixture(scope="module")
def in_floating_point():
    return read_with(onnx_models.open_session(backbone.opened_recogniser().SerializeToString()))


def test_every_mixer_of_the_recogniser_is_found():
    model = backbone.opened_recogniser()
    assert len(int8.find_mixers(model)) == sum(node.op_type == "Erf" for node in model.graph.node) == 13


@pytest.mark.usefixtures("integers")
def test_integers_give_the_same_digits_and_nearly_the_same_features(in_floating_point):
    chances, *maps = read_with(onnx_models.open_backbone(backbone.opened_recogniser()))
    assert stock_text(chances[0]).replace(" ", "") == PRINTED.replace(" ", "")
    for rounded, exact in zip(maps, in_floating_point[1:], strict=True):
        assert 0 < np.linalg.norm(rounded - exact) / np.linalg.norm(exact) < 0.12


def test_a_cpu_whose_integer_products_overflow_keeps_floating_point(monkeypatch, in_floating_point):
    monkeypatch.setattr(onnx_models, "multiplies_exactly", lambda: False)
    outputs = read_with(onnx_models.open_backbone(backbone.opened_recogniser()))
    np.testing.assert_array_equal(outputs[-1], in_floating_point[-1])


@pytest.mark.usefixtures("integers")
def test_the_head_gives_nearly_the_same_chances_in_integers():
    head = files("extraction.ocr").joinpath("hangul_head.onnx").read_bytes()
    features = {"features": backbone.run_backbone(printed_line())[0]}
    [exact] = onnx_models.open_session(head).run(None, features)
    [rounded] = onnx_models.open_head(head).run(None, features)
    assert 0 < np.abs(rounded - exact).max() < 0.1
