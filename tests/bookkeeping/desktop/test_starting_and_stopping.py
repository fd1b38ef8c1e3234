import mimetypes
import signal
import socket
import sys
from argparse import Namespace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.core.exceptions import ImproperlyConfigured

from bookkeeping import serve
from bookkeeping.desktop import launcher, shell
from bookkeeping.instance import Instance
from bookkeeping.processes import consumer, worker
from extraction.errors import EngineUnavailableError
from extraction.ocr import engines

ADDRESS = "http://127.0.0.1:8123/"


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr("webbrowser.open", addresses.append)
    return addresses


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """Gives the texts of the message boxes."""
    errors = []
    monkeypatch.setenv("JANGBU_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(shell, "show_error", errors.append)
    monkeypatch.setattr(shell, "show_tray", lambda wait, **options: wait())
    return errors


def test_a_second_serve_opens_the_first(tmp_path, settings, opened, capsys):
    settings.DATA_DIR = tmp_path
    first = Instance(tmp_path)
    with first.claimed():
        first.announce(ADDRESS)
        assert serve.run(Namespace(open=True)) == 0
    assert opened == [ADDRESS]
    assert "already running" in capsys.readouterr().out


def test_what_a_killed_serve_left_misleads_nobody(tmp_path):
    instance = Instance(tmp_path)
    instance.announce(ADDRESS)
    instance.ask_to_stop()
    assert instance.address() is None
    with instance.claimed() as first_address:
        assert (first_address, instance.address(), instance.is_asked_to_stop()) == (None, None, False)


def test_a_second_double_click_opens_the_first(tmp_path, desktop, opened):
    first = Instance(tmp_path)
    with first.first_to_lock("tray.lock"), first.claimed():
        first.announce(ADDRESS)
        assert launcher.start(tmp_path, port=None, opens_browser=True) == 0
    assert (opened, desktop) == ([ADDRESS], [])


def test_a_server_that_fails_is_logged_and_shown_in_korean(tmp_path, desktop, monkeypatch):
    monkeypatch.setattr(launcher, "serve_command", lambda *a, **k: [sys.executable, "-c", "exit('no room')"])
    assert launcher.start(tmp_path, port=8123, opens_browser=True) == 1
    (message,) = desktop
    assert message.startswith("장부를 켜지 못했")
    assert message.endswith(f"{tmp_path / 'jangbu.log'}\n\nno room")
    assert "no room" in (tmp_path / "jangbu.log").read_text()


def test_so_is_a_data_folder_that_cannot_be_made(tmp_path, desktop, monkeypatch):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("JANGBU_DATA_DIR", str(tmp_path / "a-file" / "books"))
    assert launcher.start(tmp_path, port=8123, opens_browser=True) == 1
    assert "a-file" in desktop[0]
    assert "Traceback" in (tmp_path / "jangbu.log").read_text()


def test_a_port_in_use_is_not_chosen():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(OSError, match="no port"):
            launcher.first_free_port(range(port, port + 1))


def test_on_windows_a_worker_is_asked_to_stop_through_its_pipe(monkeypatch):
    raised = []
    listener, line = worker.Pipe(duplex=False)
    asked = worker._Worker.__new__(worker._Worker)
    asked._line = line
    monkeypatch.setattr(worker, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(signal, "raise_signal", raised.append)
    asked.ask_to_stop()
    with listener:
        consumer.stop_when_closed(listener)
    assert raised == [signal.SIGTERM]


def test_a_worker_that_cannot_load_a_library_is_not_started_again(monkeypatch):
    def fail(queue, threads):
        raise ImportError("DLL load failed")

    def spawn(target, *arguments):
        with pytest.raises(SystemExit) as end:
            target(*arguments)
        return Mock(exitcode=end.value.code)

    monkeypatch.setattr(consumer, "consume", fail)
    monkeypatch.setattr(consumer, "stop_when_closed", lambda line: None)
    monkeypatch.setattr(worker, "spawn", spawn)
    with pytest.raises(ImproperlyConfigured, match="cannot load a library"), worker.running(["receipts"]) as duty:
        duty()


def test_a_missing_runtime_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "extraction.ocr.ppocr", None)
    monkeypatch.setattr(engines, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(EngineUnavailableError, match=r"Visual C\+\+"):
        engines.get_engine.__wrapped__("ppocr")


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/service-worker.js", "/static/js/upload.js"])
def test_a_script_is_a_script_whatever_the_registry_says(client, monkeypatch, path):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *a, **k: ("text/plain", None))
    response = client.get(path)
    assert response["Content-Type"].startswith("text/javascript")
    assert b"".join(response.streaming_content)
