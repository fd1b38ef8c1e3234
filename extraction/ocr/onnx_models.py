"""Load the networks. The PP-OCRv6 ones ship inside the pinned ``rapidocr`` package."""

import hashlib
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from extraction.errors import EngineUnavailableError
from extraction.ocr import int8

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"
CALIBRATION = "backbone_calibration.npz"  # in this package; tools/recogniser/calibrate.py writes it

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


def open_backbone(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    if multiplies_exactly():
        with files("extraction.ocr").joinpath(CALIBRATION).open("rb") as calibration:
            int8.quantise_mixers(model, np.load(calibration))
    return open_session(model.SerializeToString())


def open_head(content: bytes) -> onnxruntime.InferenceSession:
    model = onnx.load_from_string(content)
    if multiplies_exactly():
        int8.quantise_linear_layers(model)
    return open_session(model.SerializeToString())


@cache
def multiplies_exactly() -> bool:
    """An x86 CPU without VNNI adds pairs of 8-bit products in 16 bits, which overflow without any error.

    onnxruntime's own remedy, ``session.x64quantprecision``, is as slow as floating point and slows other CPUs too.
    """
    ones = np.ones((int8.PROBE_SIZE, int8.PROBE_SIZE), np.float32)
    product = open_session(int8.largest_product().SerializeToString()).run(None, {"x": ones})[0]
    return bool(np.allclose(product, ones @ ones, rtol=0.01))


def open_detector(threads: int) -> onnxruntime.InferenceSession:
    """Its feature maps are large, and asking the system for their memory anew takes a fifth of its time."""
    _register_shared_arena()
    options = _options(threads)
    options.add_session_config_entry("session.use_env_allocators", "1")
    return onnxruntime.InferenceSession(stock_model(DETECTOR), options, providers=["CPUExecutionProvider"])


@cache
def _register_shared_arena() -> None:
    """One arena, whatever a detector's number of threads. Tiles are limited in size, so it stops growing."""
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def open_session(model: bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    """One thread by default: reading lines side by side scales better than splitting their operators does."""
    return onnxruntime.InferenceSession(model, _options(threads), providers=["CPUExecutionProvider"])


def _options(threads: int) -> onnxruntime.SessionOptions:
    onnxruntime.disable_telemetry_events()  # older Windows builds do not read ORT_DISABLE_TELEMETRY
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # a waiting thread leaves its core
    # Every line has another width, so an arena of the session's own would only ever grow.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    return options
