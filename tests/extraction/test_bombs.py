import pytest

from extraction import imaging
from extraction.errors import BadFileError
from extraction.statements import load_sheets
from tools import bombs


@pytest.mark.parametrize("name", bombs.IMAGES)
def test_an_image_bomb_is_refused_from_its_header(name):
    with pytest.raises(BadFileError) as raised:
        imaging.inspect_file(bombs.IMAGES[name]())
    assert raised.value.code in ("too_many_pixels", "too_many_pages")


@pytest.mark.parametrize("name", bombs.STATEMENTS)
def test_a_statement_bomb_is_refused_and_this_process_lives(name):
    with pytest.raises(BadFileError) as raised:
        load_sheets(bombs.STATEMENTS[name]())
    assert raised.value.code in ("too_large_inside", "damaged")  # calamine itself gives up on some
