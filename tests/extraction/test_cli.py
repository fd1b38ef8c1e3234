import argparse
import json
from datetime import date

import pytest

from extraction import cli
from tools.samples import sample

pytestmark = pytest.mark.needs("font")


def run(*words):
    parser = argparse.ArgumentParser()
    cli.add_arguments(parser)
    return cli.run(parser.parse_args([str(word) for word in words]))


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "[red]lunch.png"
    path.write_bytes(sample("mismatched", date(2026, 1, 5)))
    return path


def test_a_bad_file_gets_its_own_line_and_the_rest_go_on(photo, tmp_path, capsysbinary):
    (tmp_path / "empty.jpg").touch()
    status = run("--json", "--jobs", "2", "--schema", "2", tmp_path / "empty.jpg", tmp_path / "gone.jpg", photo)
    empty, gone, read = map(json.loads, capsysbinary.readouterr().out.splitlines())
    assert status == 1
    assert empty == {
        "file": str(tmp_path / "empty.jpg"),
        "decision": None,
        "findings": [],
        "receipt": None,
        "error": "The file is empty.",
    }
    assert gone["error"].startswith("The file cannot be opened")
    assert (read["decision"], read["error"], len(read["receipt"])) == ("confirm", None, 5)
    assert read["findings"] == [
        {"code": "items_mismatch", "field": "items", "message": "Items 8,700, total 8,600: they differ by 100 won."}
    ]


def test_table_for_people(photo, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert run(photo) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:3] == ["[red]lunch.png", "confirm", "2026-01-05"]
