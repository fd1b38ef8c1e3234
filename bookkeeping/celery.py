"""The Celery app. A message only wakes a worker; a row in the database says what there is to do."""

import os

from celery import Celery
from django.conf import settings

from bookkeeping import library_internals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookkeeping.settings")

RECEIPT_QUEUE, STATEMENT_QUEUE, ASSISTANT_QUEUE = "celery", "statements", "assistant"

_SQL_PREFIX = "sqla+"
_ON_SQLITE = settings.BROKER_URL.startswith(f"{_SQL_PREFIX}sqlite")
# An upload must not wait for an absent broker: the sweeper sends what was not sent.
_IMPATIENT = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}

app = Celery(
    "jangbu", include=["bookkeeping.receipts.tasks", "bookkeeping.statements.tasks", "bookkeeping.assistant.tasks"]
)
if _ON_SQLITE:
    app.conf.update(
        broker_url=settings.BROKER_URL.removeprefix(_SQL_PREFIX),  # the prefix would choose kombu's own transport
        broker_transport="bookkeeping.library_internals:SqliteTransport",
        broker_transport_options={"connect_args": {"timeout": library_internals.BROKER_LOCK_SECONDS}},
    )
else:
    app.conf.update(
        broker_url=settings.BROKER_URL, broker_use_ssl=settings.BROKER_USE_SSL, broker_transport_options=_IMPATIENT
    )
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)


def declare_queue() -> None:
    """Processes that open a new SQLite broker together collide, so one of them goes first."""
    if _ON_SQLITE:
        with app.connection_for_write() as connection:
            for name in (RECEIPT_QUEUE, STATEMENT_QUEUE, ASSISTANT_QUEUE):
                app.amqp.queues[name](connection.default_channel).declare()


def prune_broker() -> None:
    if _ON_SQLITE:
        library_internals.delete_delivered_messages(settings.BROKER_URL.removeprefix(_SQL_PREFIX))
