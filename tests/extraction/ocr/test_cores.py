import threading

import pytest

from extraction.ocr import cores


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(cores, "available", lambda: 2)


def test_a_lone_page_has_its_lines_read_at_once_and_returned_in_order():
    both_started = threading.Barrier(2, timeout=30)

    def read(line):
        both_started.wait()
        return line.upper()

    with cores.reading_a_page():
        assert cores.side_by_side(read, "abcd") == ["A", "B", "C", "D"]


def test_each_page_of_a_batch_keeps_to_its_own_thread():
    with cores.reading_a_page(), cores.reading_a_page(), cores.reading_a_page():
        assert set(cores.side_by_side(lambda _: threading.get_ident(), "abcd")) == {threading.get_ident()}


def test_a_page_that_fails_gives_its_core_back():
    with pytest.raises(ZeroDivisionError), cores.reading_a_page():
        cores.side_by_side(lambda divisor: 1 / divisor, [1, 0])
    with cores.reading_a_page():
        assert cores.share() == 2
