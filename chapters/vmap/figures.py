"""Figures for the vmap chapter."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREY, INK, ORANGE, PALETTE, Panel, plot_arrays, tint
from jaxbook.plots.canvas import chart
from jaxbook.plots.style import BESIDE
from jaxbook.programs import measure_jaxpr


def plot_traces(traces: Any, xlabel: str, marks: Any = None, ax: Axes | None = None) -> Axes:
    """One line for each microphone, one above the other, with an optional position marked on each."""
    traces = np.asarray(traces)
    ax = chart(ax, 8, 0.8 + 0.5 * len(traces))
    scaled = -0.55 * traces / np.abs(traces).max()
    for row, trace in enumerate(scaled):
        ax.plot(row + trace, color=BLUE, lw=0.9)
        if marks is not None:
            mark = int(marks[row])
            ax.plot(mark, row + trace[mark], "o", mfc="none", mec=INK, ms=8)
            ax.annotate(str(mark), (mark, row + trace[mark]), (7, -2), textcoords="offset points")
    ax.set(xlabel=xlabel, ylabel="microphone", yticks=range(len(traces)), ylim=(len(traces) - 0.4, -0.8))
    ax.margins(x=0.01)
    return ax


def plot_sliding_window(signal: Any, kernel: Any, result: Any, ax: Axes | None = None) -> Axes:
    """Each position of the window, and the entry of the result that it makes."""
    rows: list[list[Panel | str]] = []
    for start in range(len(result)):
        offsets = np.arange(len(signal)) - start
        window, entry = (offsets >= 0) & (offsets < len(kernel)), np.arange(len(result)) == start
        titles = ("signal", "kernel", "result") if start == 0 else ("", "", "")
        rows.append(
            [
                f"start = {start}",
                Panel(signal, titles[0], colours=np.where(window, BLUE, "0.7"), highlight=window, caption=""),
                "·",
                Panel(kernel, titles[1], colours=ORANGE, caption=""),
                "→",
                Panel(result, titles[2], colours=np.where(entry, BLUE, "0.7"), highlight=entry, caption=""),
            ]
        )
    return plot_arrays(*rows, ax=ax)


def plot_slice_apply_stack(
    fn: Callable[..., Any], signals: Any, kernels: Any, ax: Axes | None = None
) -> Axes:
    """The meaning of `vmap(fn)`: one call of `fn` for each row, and the results stacked."""
    results = [fn(signal, kernel) for signal, kernel in zip(signals, kernels, strict=True)]
    rows: list[list[Panel | str]] = []
    for index, (signal, kernel, result) in enumerate(zip(signals, kernels, results, strict=True)):
        style: dict[str, Any] = {"colours": PALETTE[index], "caption": ""}
        inputs = Panel(signal, f"signals[{index}]", **style), Panel(kernel, f"kernels[{index}]", **style)
        rows.append([f"{fn.__name__}", *inputs, "→", Panel(result, f"result[{index}]", **style)])
    stacked = [Panel(a, title, colour_axis=0) for a, title in ((signals, "signals"), (kernels, "kernels"))]
    rows.append([f"vmap({fn.__name__})", *stacked, "→", Panel(np.stack(results), "result", colour_axis=0)])
    return plot_arrays(*rows, ax=ax)


def plot_unwanted_pairs(mistaken: Any, wanted: Any, ax: Axes | None = None) -> Axes:
    """A (signal, start, kernel) array, in which only each signal's own kernel was wanted."""
    signal, _, kernel = np.indices(np.shape(mistaken))
    own = signal == kernel
    colours = np.where(own, np.array(PALETTE)[signal], "0.7")
    names = ("signal", "start", "kernel")
    left = Panel(mistaken, "windows @ kernels.T", colours=colours, highlight=own, axis_names=names)
    left.show_indices = True
    return plot_arrays([left, Panel(wanted, "wanted", colour_axis=0, axis_names=names[:2])], ax=ax)


def plot_mapped_axes(
    fn: Callable[..., Any], *calls: tuple[Sequence[Any], Sequence[int | None], int], ax: Axes | None = None
) -> Axes:
    """A row for each (args, in_axes, out_axes). Cells of one colour belong to one call of `fn`."""
    rows: list[list[Panel | str]] = []
    for args, in_axes, out_axes in calls:
        result = jax.vmap(fn, tuple(in_axes), out_axes)(*args)
        inputs = [
            Panel(arg, f"in_axes: {axis}", colour_axis=axis) for arg, axis in zip(args, in_axes, strict=True)
        ]
        rows.append([*inputs, "→", Panel(result, f"out_axes: {out_axes}", colour_axis=out_axes)])
    return plot_arrays(*rows, ax=ax)


def plot_nesting(count_x: int, count_y: int, ax: Axes | None = None) -> Axes:
    """Which pairs of items meet, under one `vmap` and under two."""
    xs, ys = np.array(list("abcdefg"[:count_x])), np.array([str(j) for j in range(count_y)])
    table = np.char.add(xs[:, None], ys)

    def row(label: str, x: Any, y: Any, result: Any, many: bool) -> list[Panel | str]:
        style: dict[str, Any] = {"colour_axis": 0} if many else {"colours": PALETTE[0]}
        return [label, Panel(x, **style), Panel(y), "→", Panel(result, **style)]

    return plot_arrays(
        row("f", xs[0], ys[0], table[0, 0], many=False),
        row("row = vmap(f, (None, 0))", xs[0], ys, table[0], many=False),
        row("table = vmap(row, (0, None))", xs, ys, table, many=True),
        ax=ax,
    )


def plot_peak_scores(peaks: Any, ax: Axes | None = None) -> Axes:
    """The best score of each ping at each microphone, with each microphone's winner outlined."""
    peaks = np.asarray(peaks)
    best = peaks == peaks.max(axis=1, keepdims=True)
    colours = np.array(PALETTE)[: len(peaks), None]
    panel = Panel(peaks.round(), "highest score", axis_names=("microphone", "ping"))
    panel.colours, panel.highlight, panel.show_indices = colours, best, True
    return plot_arrays([panel], ax=ax)


def plot_programs(
    programs: Mapping[str, tuple[Callable[..., Any], Sequence[Any]]], ax: Axes | None = None
) -> Axes:
    """Each program as a row: its first input, then the array that each operation makes from the last."""
    rows: list[list[Panel | str]] = []
    for label, (fn, args) in programs.items():
        steps = [op for op in measure_jaxpr(fn, *args).operations if op.name != "broadcast_in_dim"]
        batched = np.ndim(args[0]) > 1
        style: dict[str, Any] = {"colour_axis": 0} if batched else {"colours": PALETTE[0]}
        row: list[Panel | str] = [label, Panel(args[0], show_values=False, **style)]
        for step in steps:
            row += [f"{step.name}\n⟶", Panel(np.zeros(step.outputs[0]), show_values=False, **style)]
        rows.append(row)
    return plot_arrays(*rows, ax=ax)


def plot_growth(
    sizes: Sequence[int], curves: Mapping[str, Sequence[float]], ylabel: str, ax: Axes | None = None
) -> Axes:
    """Curves against the size of the batch, on logarithmic axes."""
    ax = chart(ax, 7, 3.2)
    for (label, values), marker in zip(curves.items(), "osD^v", strict=False):
        ax.loglog(sizes, values, marker=marker, ms=5, label=label)
    ax.set(xlabel="recordings in the batch", ylabel=ylabel)
    ax.set_xticks(list(sizes), [f"{size:,}" for size in sizes])
    ax.tick_params(axis="x", which="minor", bottom=False)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_schedules(count: int, chunk_sizes: Mapping[str, int], ax: Axes | None = None) -> Axes:
    """Which examples are in memory at each step, for each chunk size, side by side."""
    ax = chart(ax, 8, 2.9)
    left = 0.0
    ticks: dict[float, str] = {}
    for label, size in chunk_sizes.items():
        steps = -(-count // size)
        for example in range(count):
            step, slot = divmod(example, size)
            fill = tint(PALETTE[example % len(PALETTE)])
            ax.add_patch(Rectangle((left + step - 0.5, slot), 1, 1, fc=fill, ec="white", lw=1.5))
            ax.text(left + step, slot + 0.47, str(example), ha="center", va="center", fontsize=9)
            ticks[left + step] = str(step + 1)
        ax.text(left + (steps - 1) / 2, size + 0.3, label, ha="center")
        left += steps + 2.5
    ax.set(xlim=(-1.5, left - 2), ylim=(0, count + 1.2), xlabel="step", ylabel="examples in memory at once")
    ax.set_xticks(list(ticks), list(ticks.values()))
    ax.set_yticks(range(0, count + 1, 2))
    ax.spines[:].set_color(GREY)
    return ax


def plot_masking(padded: Any, mask: Any, selected: Any, ax: Axes | None = None) -> Axes:
    """Padded rows, their mask and what it selects, with the padding in grey."""
    colours = np.where(mask, np.array(PALETTE)[: len(mask), None], "0.7")
    arrays = {"padded": padded, "mask": np.asarray(mask, int), "jnp.where(mask, padded, 0)": selected}
    return plot_arrays([Panel(array, title, colours=colours) for title, array in arrays.items()], ax=ax)


def plot_subtracted(signals: Any, results: Mapping[str, tuple[Any, int]], ax: Axes | None = None) -> Axes:
    """For each (result, axis): what was subtracted from the signals, coloured along that axis."""
    rows: list[list[Panel | str]] = []
    for label, (result, axis) in results.items():
        before = Panel(signals, "signals", colour_axis=0, caption="")
        taken = Panel(signals - result, "their means", colour_axis=axis, caption="")
        after = Panel(np.round(result, 3), "result", colour_axis=None if axis else 0, caption="")
        rows.append([label, before, "−", taken, "=", after])
    return plot_arrays(*rows, ax=ax)
