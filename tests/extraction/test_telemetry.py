import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
IMPORTERS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for folder in ("bookkeeping", "examples", "extraction", "tools")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if any(words in path.read_text(encoding="utf-8") for words in ("import onnxruntime", "from onnxruntime"))
]


def run_python(*arguments, home, **variables):
    """With a bare environment, since onnxruntime keeps quiet anyway when it sees that of a CI service."""
    kept = {name: value for name, value in os.environ.items() if name.upper() in ("PATH", "SYSTEMROOT")}
    folders = dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"], str(home))
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=kept | folders | variables, capture_output=True, encoding="utf-8")


def test_reading_a_receipt_leaves_nothing_in_the_home_folder(tmp_path):
    done = run_python("-m", "bookkeeping", "extract", "static/samples/clean.jpg", home=tmp_path)
    assert done.returncode == 0, done.stderr
    assert list(tmp_path.rglob("*")) == []


@pytest.mark.parametrize("module", IMPORTERS)
def test_telemetry_is_off_before_onnxruntime_is_imported(module, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("import os\nprint(os.environ['ORT_DISABLE_TELEMETRY'])\nraise SystemExit")
    done = run_python("-c", f"import {module}", home=tmp_path, PYTHONPATH=str(tmp_path), ORT_DISABLE_TELEMETRY="0")
    assert done.stdout.strip() == "1"
