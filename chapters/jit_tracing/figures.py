"""Figures for the chapter on tracing and compiling."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, tint
from jaxbook.plots.canvas import arrow, box, canvas, cell, chart, write
from jaxbook.plots.style import BESIDE, MUTED

_PALE = tint(GREY, 0.2)
_CODE: dict[str, Any] = {"ha": "left", "family": "monospace"}


def plot_tracks(tracks: Sequence[Any], ax: Axes | None = None) -> Axes:
    """A map of the tracks, with the shortest and the longest picked out."""
    ax = chart(ax, 7.5, 3.8)
    for track in tracks:
        ax.plot(*track[:, :2].T / 1000, color=tint(GREY, 0.6), lw=0.9)
    for label, pick, colour in (("shortest", min, ORANGE), ("longest", max, BLUE)):
        track = pick(tracks, key=len)
        ax.plot(*track[:, :2].T / 1000, color=colour, label=f"{label}: shape {track.shape}")
    ax.set(xlabel="km east of the town centre", ylabel="km north", aspect="equal")
    ax.legend(**BESIDE)
    return ax


def plot_upload_times(times: Mapping[str, Sequence[float]], ax: Axes | None = None) -> Axes:
    """The time of each upload, for each way of summarising them, on a logarithmic axis."""
    ax = chart(ax, 8, 3.2)
    styles = zip("xosD", (GREY, ORANGE, BLUE, GREEN), strict=True)
    for (label, seconds), (marker, colour) in zip(times.items(), styles, strict=False):
        uploads = np.arange(1, len(seconds) + 1)
        ax.semilogy(uploads, 1000 * np.array(seconds), marker, color=colour, ms=5, label=label)
    ax.set(xlabel="upload", ylabel="milliseconds")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_stages(ax: Axes | None = None) -> Axes:
    """The forms that a function takes on its way to each kind of device."""
    ax = canvas(ax, 20.4, 5.2)
    for x, form in ((1.3, "Python"), (5.7, "jaxpr"), (10.1, "StableHLO")):
        box(ax, x, 2.9, (2.6, 1), form, _PALE)
    for x in (2.6, 7.0):
        arrow(ax, (x, 2.9), (x + 1.8, 2.9), ORANGE)
    for y, device in ((1.5, "CPU"), (2.9, "GPU"), (4.3, "TPU")):
        arrow(ax, (11.4, 2.9), (13.2, y), ORANGE)
        box(ax, 14.8, y, (3.2, 1), f"{device} code", _PALE)
        arrow(ax, (16.4, y), (18.2, y), BLUE)
        box(ax, 19.3, y, (2.2, 1), "result", _PALE)
    for x, step in ((3.5, "1. trace"), (7.9, "2. lower"), (12.3, "3. compile"), (17.3, "4. run")):
        box(ax, x, 0.35, (2.5, 0.7), step, tint(BLUE if "run" in step else ORANGE))
    write(ax, 6, 4.5, "stages 1 to 3 need only the shapes and dtypes of your arrays", 0.33, color=MUTED)
    return ax


def plot_tracer(array: Any, ax: Axes | None = None) -> Axes:
    """A small matrix beside its tracer, and which questions each can answer."""
    rows, columns = array.shape
    ax = canvas(ax, 2 * columns + 12.5, rows + 1.5)
    for left, title, traced in ((0, "the array", False), (columns + 2, "its tracer", True)):
        write(ax, left + columns / 2, 0.3, title, 0.38)
        for (row, column), value in np.ndenumerate(array):
            text = "?" if traced else f"{value:.0f}"
            cell(ax, left + column, 0.8 + row, text, ORANGE if traced else BLUE)
        write(ax, left + columns / 2, rows + 1.2, f"{array.dtype}[{rows},{columns}]", 0.32, color=MUTED)
    arrow(ax, (columns + 0.3, 0.8 + rows / 2), (columns + 1.7, 0.8 + rows / 2))
    lists = {
        "known while tracing": ["x.shape", "x.dtype", "x.ndim", "len(x)"],
        "not known": ["x[0, 2]", "x.max()", "x.sum() > 0", "len(x[x > 0])"],
    }
    for index, (title, questions) in enumerate(lists.items()):
        left = 2 * columns + 3.5 + 5 * index
        write(ax, left, 0.3, title, 0.38, ha="left")
        for row, question in enumerate(questions):
            write(ax, left, 1.3 + 0.9 * row, question, 0.36, **_CODE)
    return ax


def plot_recording(lines: Sequence[tuple[str, str, str]], ax: Axes | None = None) -> Axes:
    """For each (source, what Python did, what was recorded): the line, and where its work went."""
    ax = canvas(ax, 20.4, 1 + 0.95 * len(lines))
    write(ax, 0, 0.3, "your code", 0.38, ha="left")
    write(ax, 12.3, 0.3, "done once, while tracing", 0.38)
    write(ax, 17.8, 0.3, "recorded for every call", 0.38)
    for row, (source, done, recorded) in enumerate(lines):
        y = 1.4 + 0.95 * row
        write(ax, 0, y, source, 0.33, **_CODE)
        for x, text, colour in ((12.3, done, ORANGE), (17.8, recorded, BLUE)):
            if text:
                box(ax, x, y, (5.1, 0.78), text, tint(colour), letters=0.33)
    return ax


def plot_baked_in(calls: Sequence[tuple[float, Any, float]], ax: Axes | None = None) -> Axes:
    """For each (global's value, argument's shape, value that was used): which program the call ran."""
    ax = canvas(ax, 4 + 4.8 * len(calls), 5.6)
    for y, label in ((0.5, "the global"), (2.8, "the program"), (5.1, "the call")):
        write(ax, 0, y, label, 0.36, ha="left")
    places: dict[Any, float] = {}
    for index, (value, shape, used) in enumerate(calls):
        x = 6 + 4.8 * index
        box(ax, x, 0.5, (3.8, 0.9), f"WEIGHT = {value:g}", _PALE)
        if shape not in places:
            places[shape] = x
            box(ax, x, 2.8, (3.8, 0.9), f"{used:g} × km", tint(ORANGE))
            arrow(ax, (x, 0.95), (x, 2.35), ORANGE)
            write(ax, x + 0.2, 1.6, "read by the trace", 0.3, ha="left", color=MUTED)
        stale = used != value
        box(ax, x, 5.1, (3.8, 0.9), f"shape {shape}" + ": stale" * stale, tint(RED if stale else BLUE))
        arrow(ax, (x, 4.65), (places[shape] + 1.2 * (x != places[shape]), 3.25), RED if stale else BLUE)
    return ax


def plot_stage_times(seconds: Mapping[str, float], ax: Axes | None = None) -> Axes:
    """A bar for the time of each stage."""
    ax = chart(ax, 7, 2.1)
    milliseconds = [1000 * value for value in seconds.values()]
    bars = ax.barh(list(seconds), milliseconds, color=[BLUE if s == "run" else ORANGE for s in seconds])
    ax.bar_label(bars, [f"{value:.2f}" if value < 1 else f"{value:.0f}" for value in milliseconds], padding=4)
    ax.set(xlabel="milliseconds", ylabel="stage")
    ax.invert_yaxis()
    ax.margins(x=0.08)
    return ax


def plot_fusion(operations: Sequence[tuple[str, int]], inputs: int, ax: Axes | None = None) -> Axes:
    """Trips to memory for each (name, arrays read), run one by one and as one fused kernel."""
    width = 2.4 * len(operations)
    ax = canvas(ax, width + 3, 7.2)
    separate = [(3 + 2.4 * (i + 0.5), 2.2, name, reads) for i, (name, reads) in enumerate(operations)]
    fused = [(3 + width / 2, width - 0.2, "  ·  ".join(name for name, _ in operations), inputs)]
    for top, title, kernels in ((0, "one by one", separate), (4.2, "fused", fused)):
        trips = sum(reads + 1 for *_, reads in kernels)
        write(ax, 0, top + 1.5, f"{title}:\n{trips} trips", 0.38, ha="left")
        box(ax, 3 + width / 2, top + 2.6, (width - 0.2, 0.8), "memory", _PALE)
        for x, size, name, reads in kernels:
            box(ax, x, top + 0.45, (size, 0.9), name, tint(GREEN), letters=0.32)
            *ins, out = x + 0.45 * (np.arange(reads + 1) - reads / 2)
            for place in ins:
                arrow(ax, (place, top + 2.2), (place, top + 0.9), BLUE)
            arrow(ax, (out, top + 0.9), (out, top + 2.2), RED)
    return ax


def plot_dispatch(ax: Axes | None = None) -> Axes:
    """A sketch of three jobs, when each result is read at once and when all are read at the end."""
    prepare, work, left = 2.0, 3.0, 2.2
    ax = canvas(ax, left + 3 * (prepare + work) + 0.3, 7.6)

    def bar(start: float, end: float, y: float, text: str, fill: str) -> None:
        box(ax, left + (start + end) / 2, y, (end - start - 0.06, 0.8), text, fill, letters=0.31)

    for top, title, waits in (
        (0, "read each result at once", True),
        (3.6, "read them all at the end", False),
    ):
        write(ax, left, top + 0.3, title, 0.38, ha="left")
        write(ax, 0, top + 1.3, "Python", 0.34, ha="left")
        write(ax, 0, top + 2.3, "device", 0.34, ha="left")
        python = device = 0.0
        for job in range(3):
            bar(python, python + prepare, top + 1.3, f"prepare {job + 1}", tint(PALETTE[job]))
            python += prepare
            device = max(python, device) + work
            bar(device - work, device, top + 2.3, f"run {job + 1}", tint(PALETTE[job]))
            if waits or job == 2:
                bar(python, device, top + 1.3, "wait", _PALE)
                python = device
    arrow(ax, (left, 7), (left + 3 * (prepare + work), 7), GREY)
    write(ax, left + 1.5 * (prepare + work), 7.35, "time", 0.32, color=MUTED)
    return ax


def plot_lookups(calls: Sequence[tuple[str, Any, bool]], ax: Axes | None = None) -> Axes:
    """For each (source, type, whether it was traced): the parts of the type, and the program that ran."""
    ax = canvas(ax, 18.5, 1 + 0.9 * len(calls))
    columns = {"shape": 7.4, "dtype": 9.8, "weak?": 12.2}
    write(ax, 0, 0.3, "argument", 0.38, ha="left")
    for title, x in {**columns, "program": 16.2}.items():
        write(ax, x, 0.3, title, 0.38)
    keys: list[tuple[str, ...]] = []
    for row, (source, kind, traced) in enumerate(calls):
        y = 1.3 + 0.9 * row
        key = (str(kind.shape), str(kind.dtype), "yes" if kind.weak_type else "no")
        if key not in keys:
            keys.append(key)
        number = keys.index(key)
        fill = tint(PALETTE[number % len(PALETTE)])
        write(ax, 0, y, source, 0.34, **_CODE)
        for x, text in zip(columns.values(), key, strict=True):
            box(ax, x, y, (2.3, 0.75), text, fill, letters=0.33)
        arrow(ax, (13.5, y), (14.4, y))
        box(ax, 16.2, y, (3.4, 0.75), f"{number + 1}: {'traced' if traced else 'reused'}", fill, traced, 0.33)
    return ax


def plot_programs_needed(everies: Sequence[int], floors: Sequence[float], ax: Axes | None = None) -> Axes:
    """A grid of calls, with a box round those that share a program, for two choices of what is static."""
    width, height = 1.4 * len(floors), 1.2 * len(everies)
    ax = canvas(ax, 2 * width + 6, height + 2)
    for left, title, shared in ((2, "floor static", False), (width + 6, "floor traced", True)):
        programs = len(everies) * (1 if shared else len(floors))
        write(ax, left + width / 2, 0.3, f"{title}: {programs} programs", 0.38)
        write(ax, left + width / 2, height + 1.8, "floor", 0.32, color=MUTED)
        write(ax, left - 1.3, 0.9 + height / 2, "every", 0.32, color=MUTED, rotation=90)
        for column, floor in enumerate(floors):
            write(ax, left + 1.4 * column + 0.7, height + 1.2, f"{floor:g}", 0.32)
        for row, every in enumerate(everies):
            y = 1.5 + 1.2 * row
            write(ax, left - 0.5, y, str(every), 0.32)
            centres = left + 1.4 * np.arange(len(floors)) + 0.7
            for x in [centres.mean()] if shared else centres:
                box(ax, x, y, ((width if shared else 1.4) - 0.25, 0.95), "", tint(ORANGE), outline=True)
            ax.plot(centres, np.full(len(floors), y), "o", color=BLUE, ms=6)
    return ax


def plot_buckets(lengths: Sequence[int], bucket: Callable[[int], int], ax: Axes | None = None) -> Axes:
    """A bar for each track, shortest first, topped up with padding to the size of its bucket."""
    ax = chart(ax, 7.5, 3.2)
    real = np.sort(lengths)
    sizes = np.array([bucket(int(length)) for length in real])
    places = np.arange(1, len(real) + 1)
    ax.bar(places, real, color=BLUE, label="real fixes")
    ax.bar(places, sizes - real, bottom=real, color=tint(GREY, 0.5), label="padding")
    ax.set(xlabel="track, from shortest to longest", ylabel="rows", yticks=np.unique(sizes))
    ax.legend(loc="upper left")
    return ax


def plot_false_step(padded: Any, length: int, ax: Axes | None = None) -> Axes:
    """A padded track on the map, with the step from its last fix to the padding."""
    ax = chart(ax, 7.5, 3)
    east, north = padded[:, :2].T / 1000
    jump = slice(length - 1, length + 1)
    ax.plot(east[:length], north[:length], color=BLUE, label="the run")
    ax.plot(east[jump], north[jump], "--", color=RED, label="one false step")
    ax.plot(east[-1], north[-1], "o", color=GREY, label=f"{len(padded) - length:,} rows of zeros")
    ax.set(xlabel="km east of the town centre", ylabel="km north", aspect="equal")
    ax.legend(**BESIDE)
    return ax


def plot_step_mask(heights: Any, mask: Any, ax: Axes | None = None) -> Axes:
    """Padded heights, with each step drawn between the two fixes that it joins, and both masks."""
    ax = canvas(ax, 5 + 1.3 * len(heights), 5.3)
    steps, real_steps = np.diff(heights), mask[1:]
    rows = [
        ("mask", mask, mask, 0.0),
        ("padded heights", heights, mask, 0.0),
        ("steps", steps, real_steps, 0.65),
        ("mask[1:]", real_steps, real_steps, 0.65),
    ]
    for y, (label, values, real, shift) in zip((0, 1.1, 3.1, 4.2), rows, strict=True):
        write(ax, 4.2, y + 0.5, label, 0.36, ha="right")
        for index, value in enumerate(values):
            cell(ax, 4.8 + shift + 1.3 * index, y, value, BLUE if real[index] else GREY)
    for index in range(len(steps)):
        x = 5.95 + 1.3 * index
        ax.plot([x - 0.6, x, x + 0.6], [2.15, 3.05, 2.15], color=GREY, lw=1)
    ax.add_patch(Rectangle((5.45 + 1.3 * real_steps.sum(), 3.1), 1, 1, fill=False, ec=RED, lw=2))
    return ax


def plot_trade_off(sizes: Mapping[str, Any], lengths: Any, ax: Axes | None = None) -> Axes:
    """Compilations against extra rows, for each way of giving the lengths a size."""
    ax = chart(ax, 7, 3.2)
    for label, padded in sizes.items():
        point = len(set(padded)), 100 * (np.sum(padded) / np.sum(lengths) - 1)
        ax.plot(*point, "o", color=BLUE, clip_on=False)
        ax.annotate(label, point, (6, 5), textcoords="offset points", color=INK)
    ax.set(xlabel="compilations", ylabel="extra rows in %", xlim=(0, 1.2 * len(lengths)), ylim=(0, None))
    return ax
