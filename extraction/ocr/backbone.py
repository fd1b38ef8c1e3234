"""PP-OCR's recogniser, opened up: one pass gives the Hangul head's features and a second reading of ASCII."""

from functools import cache

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from extraction.ocr import onnx_models
from extraction.ocr.alphabet import ASCII, FEATURE_TENSORS, network_input

Floats = NDArray[np.float32]
_CLASSIFIER = ("linear_8.w_0", "linear_8.b_0")


def opened_recogniser() -> onnx.ModelProto:
    """The stock model, cut down to ASCII and with its feature maps as further outputs."""
    model = onnx.load_from_string(onnx_models.stock_model(onnx_models.RECOGNISER))
    listed = next(entry.value for entry in model.metadata_props if entry.key == "character")
    classes = ["", *listed.splitlines(), " "]
    # Of its 18,710 classes only blank and ASCII occur on a Korean receipt.
    kept = [0, *(classes.index(char) for char in ASCII)]
    for tensor in model.graph.initializer:
        if tensor.name in _CLASSIFIER:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor)[..., kept], tensor.name))
    names = (model.graph.output[0].name, *FEATURE_TENSORS)
    del model.graph.output[:], model.graph.value_info[:]
    model.graph.output.extend(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names)
    return model


@cache
def _session() -> onnxruntime.InferenceSession:
    return onnx_models.open_backbone(opened_recogniser())


def run_backbone(crop: NDArray[np.uint8]) -> tuple[Floats, Floats]:
    """For each frame of a line: 2,304 features, and the chances of blank and each ASCII character."""
    chances, *maps = _session().run(None, {"x": network_input(crop)})
    columns = np.concatenate([feature_map[0].reshape(-1, feature_map.shape[-1]) for feature_map in maps])
    return ((columns[:, 0::2] + columns[:, 1::2]) / 2).T, chances[0]
