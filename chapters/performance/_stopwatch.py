"""A simulated device and clock, on which a stopwatch can be judged without timing anything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from jaxbook.checking import require

_COMPILING, _DISPATCH, _BACKLOG = 100.0, 1e-5, 40.0


class _Device:
    """Takes its jobs in order, and lets Python go on meanwhile. Call n's job takes `durations[n]` seconds."""

    def __init__(self, durations: Sequence[float], wrap: Callable[..., Any], start: float = 0) -> None:
        self.durations, self.wrap = durations, wrap
        self.now, self.busy_until = start, start + _BACKLOG
        self.x = _Result(self, self.busy_until)
        self.results: list[_Result] = []

    def clock(self) -> float:
        return self.now

    def call(self, x: Any) -> Any:
        calls = len(self.results)
        require(
            x is self.x,
            f"Call {calls + 1} of `fn` was given something other than `x`.",
            advice="Every call is `fn(x)`, with the same `x`. Do you assign a result to that name?",
        )
        self.now += _DISPATCH if calls else _COMPILING
        start = max(self.now, self.busy_until)
        self.busy_until = start + self.durations[calls % len(self.durations)] - _DISPATCH
        self.results.append(_Result(self, self.busy_until))
        return self.wrap(_Result(self, start), self.results[-1])


class _Result:
    """Stands in for an array whose values arrive at the time `ready`."""

    def __init__(self, device: _Device, ready: float) -> None:
        self.device, self.ready, self.awaited = device, ready, False

    def block_until_ready(self) -> "_Result":
        self.device.now, self.awaited = max(self.device.now, self.ready), True
        return self

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        require(
            False,
            "It converts the result to a NumPy array.",
            advice="That does wait, but from a GPU it also copies the result. `jax.block_until_ready` only "
            "waits.",
        )


@jax.tree_util.register_dataclass
@dataclass
class _Report:
    """A pytree that is not one of Python's own containers."""

    count: Any
    filtered: Any


def judge_stopwatch(answer: Any, rng: np.random.Generator) -> None:
    """Fail `answer(fn, x, repeats, clock)` unless it gives the median time of the calls after the first."""
    usual = round(rng.uniform(2, 6), 2)
    _test_run(answer, [usual + 2, usual, usual + 1, 60.0, usual - 1, usual - 0.5], lambda early, late: late)
    _test_run(answer, [9.0, usual], lambda early, late: late)
    _test_run(
        answer, [9.0, usual, 1.0, 30.0, usual + 1], lambda early, late: {"count": early, "filtered": [late]}
    )
    _test_run(answer, [9.0, usual], lambda early, late: (early, None, _Report(early, late)))
    brief = [9.0, *(usual * each * 1.0123e-4 for each in (3, 1, 1, 7, 1, 2, 5))]
    _test_run(answer, brief, lambda early, late: (early, late, early), start=1e5)


def _test_run(answer: Any, durations: list[float], wrap: Callable[..., Any], start: float = 0) -> None:
    device, timed = _Device(durations, wrap, start), durations[1:]
    seconds = answer(device.call, device.x, len(timed), device.clock)
    evidence = (
        f"With `repeats={len(timed)}`, the first call compiles for {_COMPILING:g} s and runs for "
        f"{durations[0]:g} s. "
        f"The later calls take {', '.join(f'{each:g}' for each in timed)} s."
        + f" The clock starts at {start:,.0f} s."
        * bool(start)
    )
    require(
        np.ndim(seconds) == 0 and seconds is not None,
        f"It returned {'None' if seconds is None else 'several values'}, expected one number of seconds.",
    )
    require(
        np.isclose(seconds, np.median(timed), rtol=1e-4) and len(device.results) == len(durations),
        f"It called `fn` {len(device.results)} times and returned {float(seconds):g}, "
        f"expected {len(durations)} calls and {np.median(timed):g}.",
        evidence,
        advice=_explain(float(seconds), device, timed),
    )


def _explain(seconds: float, device: _Device, timed: list[float]) -> str:
    awaited = [result.awaited for result in device.results]
    if len(awaited) == len(timed):
        return "The first call includes compilation. Make one extra call beforehand, and do not time it."
    if len(awaited) != len(timed) + 1:
        return "Make one call to warm up, and then exactly `repeats` more."
    if not all(awaited[1:]):
        return "`fn` returns before its work is done. Wait for all of each result before you read the clock."
    if not awaited[0]:
        return "The warm-up call is still running when the timing starts. Wait for its result too."
    if np.isclose(seconds, np.mean(timed)):
        return (
            "That is the mean, which one interrupted call drags upwards. Time each call, and take the median."
        )
    if np.isclose(seconds, min(timed)):
        return "That is the fastest call. The task asks for the median."
    half = len(timed) // 2
    if len(timed) % 2 == 0 and np.isclose(seconds, sorted(timed)[half - 1 : half + 1], rtol=1e-4).any():
        return "The median of an even number of times is the mean of the middle two."
    if max(timed) < 0.01:
        return (
            "These calls are short, and the clock's readings are large. Is a time rounded, or is a reading "
            "stored in float32, which has only about seven digits?"
        )
    return (
        "A call's time is `clock()` after the wait for its result, minus `clock()` before the call. Return "
        "the median of those times, in seconds, and leave out the first call."
    )
