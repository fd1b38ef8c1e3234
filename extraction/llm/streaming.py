"""Reads a vendor's stream on another thread, so that a deadline can cut it."""

import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing

from extraction.llm.errors import Fault, VendorError
from extraction.llm.history import Reply
from extraction.llm.types import Stop

Stream = Generator[str | Reply, None, None]  # pieces of text, then the whole reply; no reply if it broke off
_MAX_TEXT_CHARS = 200_000


def read_stream(stream: Stream, seconds: float, on_text: Callable[[str], None]) -> Reply:
    """``on_text`` is called on the caller's thread. Raises what the stream raises."""
    events: queue.SimpleQueue[str | Reply | Exception] = queue.SimpleQueue()
    unwanted, deadline, text = threading.Event(), time.monotonic() + seconds, ""

    def pump() -> None:
        try:
            with closing(stream):
                for event in stream:
                    if unwanted.is_set():
                        break
                    events.put(event)
            events.put(Reply(stop=Stop.BROKEN))
        except Exception as error:
            events.put(error)

    threading.Thread(target=pump, daemon=True).start()
    try:
        while len(text) <= _MAX_TEXT_CHARS:
            event = events.get(timeout=max(deadline - time.monotonic(), 0))
            if isinstance(event, Exception):
                raise event
            if isinstance(event, Reply):
                return event
            if time.monotonic() > deadline:
                raise queue.Empty
            text += event
            on_text(text)
        return Reply(stop=Stop.BROKEN)
    except queue.Empty:
        raise VendorError(Fault.TIMEOUT) from None
    finally:
        unwanted.set()
