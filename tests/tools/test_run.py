import ctypes
import sys

import pytest

import run

STANDARD = {"is_64_bit": True, "is_free_threaded": False}


@pytest.mark.parametrize(
    ("version", "build", "named"),
    [
        ((3, 10), {}, "Python 3.10"),
        ((3, 15), {}, "Python 3.15"),
        ((3, 12), {"is_64_bit": False}, "a 32-bit Python"),
        ((3, 14), {"is_free_threaded": True}, "a free-threaded Python"),
    ],
)
def test_an_unsupported_python_is_named(version, build, named):
    run.refuse_unsupported_python((3, 11), **STANDARD)
    run.refuse_unsupported_python((3, 14), **STANDARD)
    with pytest.raises(SystemExit, match=f"This is {named}. .* from 3.11 to 3.14"):
        run.refuse_unsupported_python(version, **STANDARD | build)


def test_a_missing_runtime_is_named(monkeypatch):
    def missing(name):
        raise FileNotFoundError(name)

    monkeypatch.setattr(ctypes, "CDLL", missing)
    with pytest.raises(SystemExit, match=r"lacks msvcp140.dll.*Visual C\+\+"):
        run.refuse_missing_runtime()


def test_a_folder_too_deep_for_windows_is_named():
    run.refuse_deep_folder("C:\\" + "a" * 100)
    with pytest.raises(SystemExit, match="104 characters"):
        run.refuse_deep_folder("C:\\" + "a" * 101)


@pytest.mark.parametrize(("of_venv", "is_rebuilt"), [(b"this Python", False), (b"another Python", True), (b"", True)])
def test_the_venv_is_rebuilt_unless_this_python_made_it(tmp_path, monkeypatch, of_venv, is_rebuilt):
    made = []
    (tmp_path / "installed-requirements.txt").write_bytes((run.ROOT / "requirements.txt").read_bytes())
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", "the venv's")
    monkeypatch.setattr(run, "_output", lambda command: of_venv if command[0] == run.PYTHON else b"this Python")
    monkeypatch.setattr(run.venv, "create", lambda folder, **options: made.append(folder))
    run.install("requirements.txt")
    assert made == ([tmp_path] if is_rebuilt else [])


def test_a_python_can_say_which_it_is_and_one_that_is_gone_says_nothing(tmp_path):
    assert str(sys.version_info[:2]).encode() in run._output([sys.executable, "-c", run.WHICH_PYTHON])
    assert run._output([str(tmp_path / "python")]) == b""
