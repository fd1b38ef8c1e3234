from celery.worker import state

from bookkeeping.celery import app
from bookkeeping.receipts import queue, reading


@app.task(name=queue.READ_TASK)  # type: ignore[untyped-decorator]
def read_receipt(receipt_id: int) -> None:
    """The message's receipt is read in its shop's turn, like any other."""
    reading.read_all_due(stopping=lambda: state.should_stop is not None)
