from bookkeeping.assistant import answering, queue
from bookkeeping.celery import app


@app.task(name=queue.ANSWER_TASK)  # type: ignore[untyped-decorator]
def answer_turn(turn_id: int) -> None:
    answering.answer(turn_id)
