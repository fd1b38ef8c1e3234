from bookkeeping.celery import app
from bookkeeping.receipts import queue, reading


@app.task(name=queue.READ_TASK)  # type: ignore[untyped-decorator]
def read_receipt(receipt_id: int) -> None:
    reading.read(receipt_id)
