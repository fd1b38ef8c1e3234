import argparse
import io
import json
from datetime import date

import pytest
from PIL import Image

from bookkeeping.cli import main
from extraction import cli
from extraction.llm.schemas import vendor_schema
from extraction.schema import ReceiptV3
from tests.extraction.pdfs import text_pdf
from tests.extraction.statements.containers import pdf_of, printed
from tests.extraction.vendors import FakeVendors, Reply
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


def test_naming_a_reader_always_asks_it_and_outlasts_a_server_error(tmp_path, capsysbinary, monkeypatch):
    (tmp_path / "a.pdf").write_bytes(text_pdf(["달토끼 분식", "2026-01-05 10:01", "김밥\t4,500원", "합계\t4,500원"]))
    answer = {
        "schema_version": "2",
        "total_krw": 4500,
        "total_status": "read",
        "purchased_on": "2026-01-05",
        "category": "other",
    }
    with FakeVendors() as server:
        server.will_say(Reply(status=503), answer)
        for name, value in (server.environment("gemini") | {"JANGBU_READER": "builtin"}).items():
            monkeypatch.setenv(name, value)
        assert run("--json", "--schema", "2", "--reader", "gemini", tmp_path / "a.pdf") == 0
    line = json.loads(capsysbinary.readouterr().out)
    assert (line["decision"], line["receipt"], len(server.requests)) == ("post", answer, 2)


def test_schema_prints_what_is_sent(capsys):
    assert main(["schema", "--version", "3", "--vendor", "anthropic"]) == 0
    assert json.loads(capsys.readouterr().out) == vendor_schema(ReceiptV3, "anthropic")


def test_join_prints_one_line_for_photos_in_any_order(tmp_path, capsysbinary):
    whole = Image.open(io.BytesIO(sample("clean", date(2026, 1, 5))))
    top, foot = tmp_path / "top.png", tmp_path / "foot.png"
    whole.crop((0, 0, whole.width, whole.height * 0.6)).save(top)
    whole.crop((0, whole.height * 0.38, whole.width, whole.height)).save(foot)
    assert run("--json", "--join", foot, top) == 0
    (line,) = map(json.loads, capsysbinary.readouterr().out.splitlines())
    assert line["file"] == str(foot)
    assert line["decision"] == "post"
    assert line["receipt"]["purchased_on"] == "2026-01-05"
    assert sum(item["amount_krw"] for item in line["receipt"]["items"]) == line["receipt"]["total_krw"] == 38_600


def test_join_names_the_file_that_cannot_be_read(photo, tmp_path, capsysbinary):
    (tmp_path / "empty.jpg").touch()
    assert run("--json", "--join", photo, tmp_path / "empty.jpg") == 1
    (line,) = map(json.loads, capsysbinary.readouterr().out.splitlines())
    assert line["file"] == str(tmp_path / "empty.jpg")
    assert line["error"] == "The file is empty."


def test_a_list_saved_as_a_pdf_is_not_offered_as_a_receipt(tmp_path, capsysbinary):
    (tmp_path / "list.pdf").write_bytes(pdf_of(printed()))
    assert run("--json", tmp_path / "list.pdf") == 1
    line = json.loads(capsysbinary.readouterr().out)
    assert line["receipt"] is None
    assert "jangbu statement" in line["error"]
