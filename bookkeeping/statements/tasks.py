from celery.worker import state

from bookkeeping.celery import app
from bookkeeping.statements import queue, working


@app.task(name=queue.WORK_TASK)  # type: ignore[untyped-decorator]
def work_on_statements() -> None:
    working.do_all_due(stopping=lambda: state.should_stop is not None)
