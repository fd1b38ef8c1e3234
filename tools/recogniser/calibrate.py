"""Measure the backbone on synthetic print, for extraction/ocr/int8.py. Refit the head afterwards.

python -m tools.recogniser.calibrate
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import helper

from extraction.ocr import onnx_models
from extraction.ocr.alphabet import network_input
from extraction.ocr.backbone import opened_recogniser
from extraction.ocr.int8 import find_mixers
from extraction.ocr.strips import Floats
from tools.recogniser.lines import LineSource

_FOLDER = Path("extraction/ocr")
_LINES = 300
_PEAK_PERCENTILE = 98  # of the samples, so that one freak does not set a channel's peak


def calibrate(model: onnx.ModelProto, samples: Iterable[Floats]) -> dict[str, np.ndarray]:
    """For the source of each product: its channels' peaks and their means."""
    sources = [product.source for mixer in find_mixers(model) for product in mixer]
    del model.graph.output[:]
    model.graph.output.extend(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in sources)
    session = onnx_models.open_session(model.SerializeToString())
    peaks: dict[str, list[Floats]] = {name: [] for name in sources}
    means: dict[str, list[Floats]] = {name: [] for name in sources}
    for sample in samples:
        for name, values in zip(sources, session.run(None, {"x": sample}), strict=True):
            peaks[name].append(np.abs(values[0]).max((1, 2)))
            means[name].append(values[0].mean((1, 2)))
    return {
        name: np.array([np.percentile(peaks[name], _PEAK_PERCENTILE, axis=0), np.mean(means[name], 0)], np.float16)
        for name in sources
    }


def main() -> None:
    source = LineSource()
    lines = [network_input(source.draw()[0]) for _ in range(_LINES)]
    np.savez(_FOLDER / onnx_models.CALIBRATION, allow_pickle=False, **calibrate(opened_recogniser(), lines))


if __name__ == "__main__":
    main()
