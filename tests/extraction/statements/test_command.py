import argparse

import pytest

from extraction.statements import cli
from tests.statement_files import as_text, sheet

LIST = "이용일자|가맹점명|이용금액\n05.07|해든상회|9,000\n"


@pytest.fixture
def run(tmp_path, capsys):
    def command(text, *options):
        path = tmp_path / "list.csv"
        path.write_bytes(as_text(sheet(text).rows))
        parser = argparse.ArgumentParser()
        cli.add_arguments(parser)
        return cli.run(parser.parse_args([str(path), "--json", *options])), *capsys.readouterr()

    return command


def test_it_says_when_the_totals_agree(run):
    status, out, err = run(LIST + "합계||9,000", "--year", "2026")
    assert status == 0
    assert '"date": "2026-05-07"' in out
    assert "agree with the file's total" in err


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LIST, [], "--year"),
        (LIST + "합계||9,700", ["--year", "2026"], "they differ by 700"),
        ("매출 장부\n날짜|거래처|금액\n2026-05-07|해든상회|9000", [], "may list sales"),
    ],
)
def test_it_fails_with_the_cause(run, text, options, cause):
    status, _out, err = run(text, *options)
    assert status == 1
    assert cause in err


def test_a_plain_table_succeeds_and_says_how_it_was_read(run):
    status, out, err = run("날짜|거래처|금액\n2026-05-07|해든상회|9000")
    assert status == 0
    assert '"amount_krw": 9000' in out
    assert "read as purchases" in err


def test_a_short_year_is_refused(run):
    with pytest.raises(SystemExit):
        run(LIST, "--year", "26")
