"""Marks the pure functions that may take long, so that the bot can run them in another process.

Called in the ordinary way, such a function just runs. Under `Memo.run` it gives the outcome that
the memo holds for those very arguments, or else raises `NotComputed`. The bot then drops what it
was doing, which releases any lock, has the call computed, and begins again. A game that has moved
on meanwhile gives other arguments, so a stale outcome is never used.
"""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, ParamSpec, TypeVar

from engine.core.refusals import Refusal

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Outcome(NamedTuple):
    value: Any = None
    refusal: Refusal | None = None

    def unwrap(self) -> Any:
        if self.refusal:
            raise self.refusal
        return self.value


class Call(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def outcome(self) -> Outcome:
        try:
            return Outcome(self.function(*self.args, **self.kwargs))
        except Refusal as refusal:
            return Outcome(refusal=refusal)


class NotComputed(Exception):
    def __init__(self, call: Call) -> None:
        super().__init__(call.function.__name__)
        self.call = call


class Memo:
    """What has been computed for one piece of work, through all its tries."""

    def __init__(self, server: int = 0) -> None:
        self.server = server  # whose turn at the workers it takes
        self.outcomes: list[tuple[Call, Outcome]] = []  # a state cannot be hashed
        self.salts: dict[str, str] = {}  # what was drawn at random, so that arguments repeat

    def run(self, work: Callable[[], Result]) -> Result:
        token = _memo.set(self)
        try:
            return work()
        finally:
            _memo.reset(token)


_memo: ContextVar[Memo | None] = ContextVar("memo", default=None)


def offloaded(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a module's own function, whose arguments compare by value and, like its result, pickle.

    Keep it out of `service` and `store`, so that a worker need not load SQLAlchemy.
    """

    @functools.wraps(function)
    def look_up(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        if (memo := _memo.get()) is None:
            return function(*args, **kwargs)
        call = Call(look_up, args, kwargs)
        for known, outcome in memo.outcomes:
            if known == call:
                return outcome.unwrap()
        raise NotComputed(call)

    return look_up


def remember(result: Result, function: Callable[..., Result], *args: Any) -> None:
    """Note an offloaded function's result that came along with another's, and so save a try."""
    if memo := _memo.get():
        memo.outcomes.append((Call(function, args, {}), Outcome(result)))
