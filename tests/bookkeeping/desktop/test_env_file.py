import os

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured

from bookkeeping import cli, environment

FOLDER = r"D:\장부\data"


@pytest.fixture
def load(tmp_path, monkeypatch):
    def loaded(content):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        environment.load_env_file()
        return environ.Env.ENVIRON

    monkeypatch.setenv("JANGBU_ENV_FILE", str(tmp_path / ".env"))
    monkeypatch.setattr(environ.Env, "ENVIRON", {})
    return loaded


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (FOLDER, FOLDER),
        (f'"{FOLDER}"', FOLDER),
        (f'"{FOLDER}" ', FOLDER),
        (f"'{FOLDER}'", FOLDER),
        (r'"D:\\장부\\data"', FOLDER),
        (r'"C:\Users\O' + "'" + r"Neil\new books\"", "C:\\Users\\O'Neil\\new books\\"),
        (r'"\\nas\books"', r"\\nas\books"),
        (r'"books\data"', r"books\data"),
    ],
)
def test_a_windows_path_keeps_its_backslashes(load, written, meant):
    assert load(f"JANGBU_DATA_DIR={written}\r\n") == {"JANGBU_DATA_DIR": meant}


def test_a_path_is_known_by_its_drive_and_other_values_keep_their_escapes(load):
    assert load(f'JANGBU_SCANS="{FOLDER}"\nKEY="a\\"b"') == {"JANGBU_SCANS": FOLDER, "KEY": 'a"b'}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_it_is_read_as_notepad_and_powershell_save_it(load, encoding):
    assert load(f"JANGBU_DATA_DIR={FOLDER}\r\nA=1\r\n".encode(encoding)) == {"JANGBU_DATA_DIR": FOLDER, "A": "1"}


@pytest.mark.parametrize("content", [f"JANGBU_DATA_DIR={FOLDER}".encode("cp949"), b"A=1\n" + "B=2".encode("utf-16-le")])
def test_another_encoding_is_named_and_not_guessed(load, content, capsys):
    with pytest.raises(ImproperlyConfigured, match="Save it as UTF-8"):
        load(content)
    assert cli.main(["stop"]) == 1
    assert "Save it as UTF-8" in capsys.readouterr().err


def test_quotes_that_cmd_left_in_the_variable_are_no_part_of_the_folder(tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "JANGBU_DATA_DIR", f'"{tmp_path}"')
    assert environment.data_dir() == tmp_path.resolve()
