"""The PP-OCRv6 models that ship inside the pinned ``rapidocr`` package."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

import onnxruntime

from extraction.errors import EngineUnavailableError

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"

# The Hangul head fits one backbone only, and another would misread without any error.
_SHA256 = {
    DETECTOR: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    RECOGNISER: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
}


def stock_model(name: str) -> bytes:
    """The bytes of one of the package's models, checked against the expected hash."""
    content = Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{name}"))).read_bytes()
    if hashlib.sha256(content).hexdigest() != _SHA256[name]:
        raise EngineUnavailableError(f"{name} is not the expected model. Reinstall rapidocr==3.10.0.")
    return content


def open_session(model: bytes) -> onnxruntime.InferenceSession:
    """A one-thread session: receipts are read side by side, which scales better than operators do."""
    onnxruntime.disable_telemetry_events()  # older Windows builds do not read ORT_DISABLE_TELEMETRY
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # Every input has another shape, so the arena would only ever grow.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
