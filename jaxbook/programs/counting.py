"""Count how often JAX traces and compiles."""

import functools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, cast

import jax


class Counted(Protocol):
    """A function that knows how often its Python body has run."""

    traces: int

    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...


def count_traces(fn: Callable[..., Any]) -> Counted:
    """A fresh copy of `fn` whose `.traces` says how often its Python body has run.

    Put it under `jit`, which runs the body only to trace it.

    >>> double = count_traces(lambda x: 2 * x)
    >>> fast = jax.jit(double)
    >>> results = fast(1.0), fast(2.0), fast(jax.numpy.ones(3))
    >>> double.traces
    2
    """

    @functools.wraps(fn, updated=())
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        counted.traces += 1
        return fn(*args, **kwargs)

    counted = cast(Counted, wrapper)
    counted.traces = 0
    return counted


@dataclass
class CompilerLog:
    """What JAX compiled, and when it was busy doing so."""

    names: list[str] = field(default_factory=list)
    spans: list[tuple[float, float]] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        """The time that the spans cover. They overlap where one `jit` is traced inside another."""
        total, reached = 0.0, float("-inf")
        for start, end in sorted(self.spans):
            total += max(0.0, end - max(start, reached))
            reached = max(reached, end)
        return total


@contextmanager
def watch_compiler() -> Iterator[CompilerLog]:
    """Log JAX's tracing, lowering and compiling while the block runs."""
    log = CompilerLog()

    def listen(event: str, duration_secs: float, **kwargs: str | int) -> None:
        if event.startswith("/jax/core/compile/"):
            now = time.perf_counter()
            log.spans.append((now - duration_secs, now))
        if event.endswith("/backend_compile_duration"):
            name = str(kwargs.get("fun_name", ""))
            log.names.append(name[4:-1] if name.startswith("jit(") else name)

    jax.monitoring.register_event_duration_secs_listener(listen)
    try:
        yield log
    finally:
        jax.monitoring.unregister_event_duration_listener(listen)


@contextmanager
def record_compilations() -> Iterator[list[str]]:
    """A list that receives the name of each function that JAX compiles while the block runs.

    Operations outside `jit` are compiled too, one by one, so count the name that you care about.

    >>> @jax.jit
    ... def triple(x):
    ...     return 3 * x
    >>> with record_compilations() as compiled:
    ...     results = triple(1.0), triple(2.0), triple(3)
    >>> compiled.count("triple")
    2
    """
    with watch_compiler() as log:
        yield log.names
