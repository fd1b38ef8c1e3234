import sqlite3
import threading
from contextlib import closing
from queue import Empty

import pytest
from kombu import Connection
from waitress import wasyncore

from bookkeeping import library_internals
from bookkeeping.celery import app
from tools.rig.installation import session


def test_an_upload_does_not_wait_behind_a_page():
    page_began, upload_done = threading.Event(), threading.Event()

    def application(environ, start_response):
        if environ["REQUEST_METHOD"] == "GET":
            page_began.set()
            upload_done.wait(60)
        start_response("200 OK", [("Content-Length", "0")])
        return []

    lanes, sockets = library_internals.Lanes(threads=1), {}
    server = lanes.create_server(application, map=sockets, host="127.0.0.1", port=0)
    address = f"http://127.0.0.1:{server.effective_port}"
    threading.Thread(target=server.run, daemon=True).start()
    page = threading.Thread(target=session().get, args=[address])
    page.start()
    try:
        assert page_began.wait(30)
        assert lanes.active_count == 1  # waitress is using these threads, and not a pool of its own
        assert session().post(address, timeout=30).ok
    finally:
        upload_done.set()
        page.join()
        lanes.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "broker.sqlite3"


@pytest.fixture
def broker(path):
    with Connection(f"sqlite:///{path.as_posix()}", transport=app.conf.broker_transport) as connection:
        yield connection


@pytest.fixture
def file(broker, path):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        yield database


def test_the_app_uses_this_transport():
    with app.connection_for_read() as connection:
        assert isinstance(connection.transport, library_internals.SqliteTransport)


def test_a_message_arrives_once_and_is_then_deleted(broker, path, file):
    with broker.SimpleQueue("receipts") as receipts:
        receipts.put("read")
        receipts.put("waiting")
        assert receipts.get_nowait().payload == "read"
        library_internals.delete_delivered_messages(f"sqlite:///{path.as_posix()}")
        assert file.execute("SELECT count(*) FROM kombu_message").fetchone() == (1,)
        assert receipts.get(timeout=5).payload == "waiting"


def test_polling_an_empty_queue_takes_no_write_lock(broker, file):
    with broker.SimpleQueue("receipts") as receipts, broker.SimpleQueue("assistant") as assistant:
        assistant.put("another queue's")
        file.execute("BEGIN IMMEDIATE")
        with pytest.raises(Empty):
            receipts.get(timeout=0.2)
        file.rollback()


def test_the_broker_has_no_wal_to_reset(broker, file):
    with broker.SimpleQueue("receipts") as receipts:
        receipts.put("read")
    assert file.execute("PRAGMA journal_mode").fetchone() == ("delete",)
