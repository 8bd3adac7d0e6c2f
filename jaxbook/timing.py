"""Time a JAX function fairly: wait for its result, and keep compilation apart."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from .programs.counting import watch_compiler

__all__ = ["Timing", "format_seconds", "measure"]


@dataclass(frozen=True)
class Timing:
    """The result of `measure`. All times are in seconds."""

    first: float
    """The first call, with whatever compilation it needed."""
    compilation: float
    """The part of the first call that JAX spent tracing, lowering and compiling."""
    runs: tuple[float, ...]
    """Each later call."""
    recompiles: bool
    """Whether the later calls compiled too, in which case they are no steady state."""

    @property
    def median(self) -> float:
        """The typical later call."""
        return float(np.median(self.runs))

    @property
    def spread(self) -> tuple[float, float]:
        """The range that holds the middle half of the later calls."""
        low, high = np.percentile(self.runs, [25, 75])
        return float(low), float(high)

    def __repr__(self) -> str:
        low, high = map(format_seconds, self.spread)
        compiling = f"{format_seconds(self.compilation)} compiling" if self.compilation else "no compiling"
        warning = "; later calls compiled too" if self.recompiles else ""
        return (
            f"{format_seconds(self.median)} a call (middle half of {len(self.runs)}: {low} to {high}); "
            f"first call {format_seconds(self.first)} ({compiling}){warning}"
        )


def measure(fn: Callable[..., Any], *args: Any, repeats: int = 20, budget: float = 1.0) -> Timing:
    """Time `fn(*args)` once for the first call, then `repeats` times for the steady state.

    It stops early, after at least three repeats, once they have taken `budget` seconds. Each call
    is timed until its result is ready, since JAX returns before the work is done.
    """
    if repeats < 1:
        raise ValueError(f"repeats must be at least 1, got {repeats}.")
    jax.block_until_ready(args)  # Work that the caller has queued is not ours to time.
    first, compilation = time_first_call(fn, *args)[1:]
    runs: list[float] = []
    with watch_compiler() as later:
        while len(runs) < repeats and (len(runs) < 3 or sum(runs) < budget):
            start = time.perf_counter()
            jax.block_until_ready(fn(*args))
            runs.append(time.perf_counter() - start)
    return Timing(first, compilation, tuple(runs), recompiles=bool(later.names))


def time_first_call(fn: Callable[..., Any], *args: Any) -> tuple[Any, float, float]:
    """The result of one call, the seconds that it took, and how many of those JAX spent compiling."""
    with watch_compiler() as compiler:
        start = time.perf_counter()
        result = jax.block_until_ready(fn(*args))
        seconds = time.perf_counter() - start
    return result, seconds, compiler.seconds if compiler.names else 0.0


def format_seconds(seconds: float) -> str:
    """A duration to about three digits, in the unit that suits it.

    >>> format_seconds(0.0123), format_seconds(4.5e-6), format_seconds(0.9999)
    ('12.3 ms', '4.5 µs', '1 s')
    """
    rounded = float(f"{seconds:.3g}")
    for unit, scale in (("s", 1.0), ("ms", 1e-3)):
        if rounded >= scale:
            return f"{rounded / scale:g} {unit}"
    return f"{rounded / 1e-6:g} µs"
