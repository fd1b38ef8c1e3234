"""Lets code that only reads ask for the same thing many times, and have it made once.

In January, Home needs four VAT worksheets and two years of income tax. Each asks for the shop's profile, and income
tax asks for the worksheets again. Within ``each_made_once()``, a function marked ``@made_once`` runs once for each set
of arguments. Outside it, nothing is kept.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_made: ContextVar[dict[Hashable, Any]] = ContextVar("made")


@contextmanager
def each_made_once() -> Iterator[None]:
    """For code that writes nothing, since it would not see its own changes."""
    token = _made.set(_made.get({}))
    try:
        yield
    finally:
        _made.reset(token)


def made_once(make: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Its callers share the result, so none may change it."""

    @wraps(make)
    def made(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        kept = _made.get(None)
        if kept is None:
            return make(*args, **kwargs)
        key = (make, args, tuple(kwargs.items()))
        if key not in kept:
            kept[key] = make(*args, **kwargs)
        result: _Result = kept[key]
        return result

    return made
