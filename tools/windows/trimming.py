"""Takes out of the staged folder what Jangbu never loads. Whatever a setting can turn on stays."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from extraction.ocr.onnx_models import DETECTOR, RECOGNISER
from tools.windows import stubs

_UNUSED_OF_PYTHON = (
    *("Lib/ensurepip", "Lib/idlelib", "Lib/lib2to3", "Lib/pydoc_data", "Lib/test", "Lib/venv"),
    *("Lib/tkinter", "Lib/turtle*", "DLLs/_tkinter.pyd", "DLLs/_test*", "DLLs/_ctypes_test.pyd", "DLLs/xxlimited*"),
    "DLLs/_wmi.pyd",  # `platform` does without it, and Wine 8 aborts in it
)
_UNUSED_OF_PACKAGES = (
    # They come with rapidocr, of which only two models are read.
    *("colorlog*", "omegaconf*", "pyclipper*", "shapely*", "yaml", "_yaml", "pyyaml*"),
    *("cv2/opencv_videoio_ffmpeg*", "cv2/data/*.xml"),
    *("onnxruntime/datasets", "onnxruntime/quantization", "onnxruntime/tools", "onnxruntime/transformers"),
    "onnxruntime/capi/onnxruntime.dll",  # for C programs; the Python module has its own copy inside
    *("onnx/backend", "numpy/**/tests", "Cryptodome/SelfTest", "django/contrib/gis", "bin"),
    *("**/*.po", "**/*.pyi", "**/*.pyx", "**/*.pxd", "**/*.h", "**/*.cc", "**/*.lib"),
)
_LANGUAGES = ("ko", "ko_KR", "en", "en_US")
_AMAZON_SERVICES = ("s3", "signin", "sso", "sso-oidc", "sts")  # the bucket, and the ways to get its credentials


def trim(stage: Path, packages: Path) -> None:
    for pattern in _UNUSED_OF_PYTHON:
        _remove(stage.glob(pattern))
    for pattern in _UNUSED_OF_PACKAGES:
        _remove(packages.glob(pattern))
    _remove(stage.rglob("__pycache__"))
    _remove(path for path in packages.glob("**/locale/*/") if path.name not in _LANGUAGES)
    _remove(path for path in packages.glob("botocore/data/*/") if path.name not in _AMAZON_SERVICES)
    _remove(path for path in packages.glob("rapidocr/*") if path.name != "models")
    _remove(path for path in packages.glob("rapidocr/models/*") if path.name not in (DETECTOR, RECOGNISER))
    _replace_heic_encoder(packages)


def _replace_heic_encoder(packages: Path) -> None:
    """x265 is under the GPL, and only writes HEIC. libheif will not load without a DLL of its name, so it gets one."""
    (encoder,) = packages.glob("libx265-*.dll")
    api_version = encoder.name.split("-")[1]
    stubs.write_dll(encoder, dict.fromkeys([f"x265_api_get_{api_version}", "x265_cleanup"], stubs.RETURNS_NULL))


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
