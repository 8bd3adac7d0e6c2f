"""Figures for the chapter on classes and the jit cache."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import jax
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, RED, tint
from jaxbook.plots.canvas import box, canvas, chart, write
from jaxbook.plots.style import BESIDE, MUTED

_LETTER = 0.36
_FILLS = {"compile": tint(ORANGE), "reuse": tint(BLUE), "stale": tint(RED, 0.7)}


def _outcome(compiled: bool, result: Any, expected: Any) -> str:
    if not np.allclose(result, expected, rtol=1e-3):
        return "stale"
    return "compile" if compiled else "reuse"


def plot_bounces(heights: Mapping[str, Any], dt: float, ax: Axes | None = None) -> Axes:
    """The height of the car against time, for each labelled run."""
    ax = chart(ax, 7, 2.8)
    ax.axhline(0, color=GREY, lw=0.8)
    for label, run in heights.items():
        ax.plot(dt * np.arange(1, len(run) + 1), run, label=label)
    ax.set(xlabel="seconds after the bump", ylabel="height")
    ax.legend()
    return ax


def plot_sweep(dampings: Any, wobbles: Any, theory: Callable[[Any], Any], ax: Axes | None = None) -> Axes:
    """A sweep's results as dots, red where they are far from the curve that theory gives."""
    ax = chart(ax, 7, 2.8)
    dampings, wobbles = np.asarray(dampings), np.asarray(wobbles)
    fine = np.linspace(dampings.min(), dampings.max(), 200)
    ax.plot(fine, theory(fine), color=GREY, lw=1.2, label="theory")
    size = 7 if len(dampings) < 20 else 3.5
    close = np.isclose(wobbles, theory(dampings), rtol=0.05)
    for chosen, marker, colour, label in [(close, "o", BLUE, "right"), (~close, "X", RED, "wrong")]:
        if chosen.any():
            ax.plot(dampings[chosen], wobbles[chosen], marker, color=colour, ms=size, label=f"sweep, {label}")
    ax.set(xlabel="damping", ylabel="wobble")
    ax.legend(**BESIDE)
    return ax


class Lookup(NamedTuple):
    """One call of a watched function."""

    call: str
    entry: int
    """Which program ran, counting from 0 in the order of compilation."""
    outcome: str
    result: list[float]


class Watch:
    """`jit(fn)`, for `fn(obj, x)` and any `jit`, with a log of which cached program each call ran."""

    def __init__(self, fn: Callable[[Any, Any], Any], jit: Callable[..., Any]) -> None:
        self.fn = fn
        self.entries: list[str] = []
        self.log: list[Lookup] = []
        self._objects: list[Any] = []

        def numbered(obj: Any, x: Any) -> Any:
            self.entries.append(f"{self._name(obj)}, {jax.typeof(x).str_short()}\n{self._fields(obj)}")
            # The number is baked into the program, so a later call reveals which one it was given.
            return fn(obj, x), len(self.entries) - 1

        self._jitted = jit(numbered)

    def __call__(self, obj: Any, x: Any) -> Any:
        before = len(self.entries)
        result, entry = self._jitted(obj, x)
        call = f"{self._name(obj)} ({self._fields(obj)}), {np.asarray(x).tolist()}"
        outcome = _outcome(len(self.entries) > before, result, self.fn(obj, x))
        self.log.append(Lookup(call, int(entry), outcome, np.asarray(result).tolist()))
        return result

    def _name(self, obj: Any) -> str:
        if not any(obj is seen for seen in self._objects):
            self._objects.append(obj)
        return "#" + str([obj is seen for seen in self._objects].index(True) + 1)

    @staticmethod
    def _fields(obj: Any) -> str:
        return ", ".join(f"{name}={value:g}" for name, value in vars(obj).items())


def plot_cache(watch: Watch, ax: Axes | None = None) -> Axes:
    """A row for each call: what the cache holds afterwards, with the entry that ran outlined."""
    left, step, pitch = 6.0, 3.3, 1.25
    right = left + step * max(len(watch.entries), 2)
    ax = canvas(ax, right + 4.2, 0.7 + pitch * len(watch.log))
    for x, title in [(0, "the arguments"), (left + 0.1, "the cache after the call"), (right + 0.3, "result")]:
        write(ax, x, 0.25, title, _LETTER, ha="left", color=MUTED)
    held = 0
    for row, lookup in enumerate(watch.log):
        y, held = 0.7 + pitch * (row + 0.5), max(held, lookup.entry + 1)
        ax.plot([0, right + 4.2], [y - pitch / 2] * 2, color=tint(GREY), lw=0.6)
        write(ax, 0, y, lookup.call, _LETTER, ha="left")
        for index, text in enumerate(watch.entries[:held]):
            used = index == lookup.entry
            fill = _FILLS[lookup.outcome] if used else tint(GREY, 0.18)
            box(ax, left + step * (index + 0.5), y, (step - 0.2, 1.0), text, fill, outline=used)
        verdict = {"compile": "miss", "reuse": "hit", "stale": "stale hit"}[lookup.outcome]
        write(ax, right + 0.3, y, f"{verdict}: {lookup.result}", _LETTER, ha="left")
    return ax


def plot_shared_key(before: float, after: float, y: float, ax: Axes | None = None) -> Axes:
    """A variable and a cache's key that refer to one object, before and after its `x` is changed."""
    ax = canvas(ax, 19.4, 5.0)
    for left, title, x in [(0.0, "after the first call", before), (10.4, f"after obj.x = {after}", after)]:
        write(ax, left + 4.5, 0.25, title, 0.38)
        box(ax, left + 1.3, 1.9, (2.6, 0.9), "your obj", tint(GREY, 0.25))
        box(ax, left + 6.2, 1.9, (5.6, 0.9), "the cache's key", tint(GREY, 0.25))
        program = f"its program: {before + y:g} + addition"
        box(ax, left + 6.2, 1.1, (5.6, 0.7), program, _FILLS["reuse" if x == before else "stale"])
        box(
            ax,
            left + 3.75,
            4.2,
            (5.6, 1.2),
            f"one object: x = {x:g}, y = {y:g}\nhash(x) = {hash(x)}",
            tint(ORANGE),
        )
        for start, end in [(1.3, 3.0), (6.2, 4.5)]:
            ends = (left + start, 2.4), (left + end, 3.55)
            ax.add_patch(FancyArrowPatch(*ends, arrowstyle="-|>", mutation_scale=12, color=INK))
    return ax


def plot_call_times(dampings: Sequence[float], seconds: Sequence[float], ax: Axes | None = None) -> Axes:
    """The time of each call in a sweep, on a logarithmic axis, coloured by whether its value is new."""
    ax = chart(ax, 7.5, 2.8)
    calls, heights = np.arange(len(dampings)), 1000 * np.asarray(seconds)
    new = np.array([damping not in dampings[:i] for i, damping in enumerate(dampings)])
    ax.bar(calls[new], heights[new], color=ORANGE, label="a new value")
    ax.bar(calls[~new], heights[~new], color=BLUE, label="seen before")
    ax.set(xlabel="damping, in the order of the calls", ylabel="milliseconds", yscale="log")
    ax.set_ylim(bottom=heights.min() / 3)
    ax.set_xticks(calls, [f"{damping:g}" for damping in dampings])
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_key_parts(obj: Any, ax: Axes | None = None) -> Axes:
    """What the key holds of each field of a registered dataclass, beside the same object made static."""
    left, step, names = 4.6, 3.4, fields(obj)
    width = step * len(names)
    ax = canvas(ax, left + width, 4.1)
    for row, label in enumerate(["plain object, static", "frozen dataclass, static", "pytree"]):
        write(ax, left - 0.2, 1.2 + 1.15 * row, label, _LETTER, ha="right")
    identity = "which object it is, and none of the fields"
    box(ax, left + width / 2, 1.2, (width - 0.2, 0.9), identity, _FILLS["stale"])
    for column, each in enumerate(names):
        x, value = left + step * (column + 0.5), getattr(obj, each.name)
        write(ax, x, 0.3, each.name, _LETTER, color=MUTED)
        static = (f"the value {value}", tint(ORANGE))
        traced = (f"any {jax.typeof(value).str_short()}", tint(BLUE))
        box(ax, x, 2.35, (step - 0.2, 0.9), *static)
        box(ax, x, 3.5, (step - 0.2, 0.9), *(static if each.metadata.get("static") else traced))
    return ax


def plot_approaches(
    dampings: Sequence[float],
    runs: Mapping[str, Sequence[tuple[int, float]]],
    expected: Sequence[float],
    ax: Axes | None = None,
) -> Axes:
    """A row for each approach and a cell for each call, given as (compilations, result)."""
    left, step = 5.4, 1.8
    right = left + step * len(dampings)
    ax = canvas(ax, right + 2.6, 0.7 + 0.9 * len(runs))
    write(ax, left - 0.2, 0.25, "damping", _LETTER, ha="right", color=MUTED)
    write(ax, right + 1.4, 0.25, "compilations", _LETTER, color=MUTED)
    for column, damping in enumerate(dampings):
        write(ax, left + step * (column + 0.5), 0.25, f"{damping:g}", _LETTER, color=MUTED)
    for row, (label, calls) in enumerate(runs.items()):
        y = 1.1 + 0.9 * row
        write(ax, left - 0.2, y, label, _LETTER, ha="right")
        for column, ((count, result), truth) in enumerate(zip(calls, expected, strict=True)):
            outcome = _outcome(count > 0, result, truth)
            box(ax, left + step * (column + 0.5), y, (step - 0.1, 0.75), outcome, _FILLS[outcome])
        write(ax, right + 1.4, y, str(sum(count for count, _ in calls)), _LETTER)
    return ax


def plot_tuning(springs: Any, wobbles: Any, path: Sequence[Any], ax: Axes | None = None) -> Axes:
    """The wobble over a grid of springs, and the dampings that a batch of springs passed through."""
    ax = chart(ax, 7.5, 3.8)
    grid = ax.contourf(springs.damping, springs.stiffness, wobbles, levels=12, cmap="Blues", alpha=0.8)
    ax.figure.colorbar(grid, ax=ax, label="wobble")
    stiffness = np.linspace(np.min(springs.stiffness), np.max(springs.stiffness), 100)
    ax.plot(np.sqrt(stiffness), stiffness, "--", color=INK, lw=1.2, label="the best damping, in theory")
    xs, ys = (np.ravel([getattr(batch, name) for batch in path]) for name in ("damping", "stiffness"))
    ax.plot(xs, ys, ".", color=RED, ms=4, label="the way down")
    ax.plot(path[-1].damping, path[-1].stiffness, "o", color=GREEN, mec=INK, ms=8, label="tuned")
    ax.set(xlabel="damping", ylabel="stiffness")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    return ax
