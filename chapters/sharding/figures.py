"""Figures for the sharding chapter. Each device keeps one colour throughout."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREY, INK, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, cell, chart, write
from jaxbook.plots.style import BESIDE, MUTED

_PALE = tint(GREY, 0.15)


def plot_plan(images: Any, devices: int, ax: Axes | None = None) -> Axes:
    """Each device with its own pictures and a copy of the parameters, and the one gradient that they make."""
    ax = canvas(ax, 5 * devices - 0.4, 6.9)
    middle = (5 * devices - 0.4) / 2
    for device, share in enumerate(np.split(np.asarray(images), devices)):
        x = 5 * device + 2.3
        box(ax, x, 2.3, (4.6, 4.6), "", tint(PALETTE[device]))
        write(ax, x, 0.45, f"device {device}", 0.38)
        for column, image in enumerate(share[:: len(share) // 4][:4]):
            left = x - 2 + column
            extent = (left + 0.05, left + 0.95, 1.85, 0.95)
            ax.imshow(image.reshape(8, 8), cmap="gray_r", extent=extent, zorder=3)
        write(ax, x, 2.25, "its share of the pictures", 0.32)
        box(ax, x, 3.1, (4, 0.75), "all the parameters", "white", letters=0.32)
        write(ax, x, 4.05, "its share of the gradient", 0.32)
        arrow(ax, (x, 4.6), (middle + (x - middle) / 3, 5.9), PALETTE[device])
    box(ax, middle, 6.4, (9, 0.9), "one gradient, sent back to every device", _PALE)
    return ax


def plot_shards(arrays: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """A row for each sharded matrix: the part that each device holds, read from the array itself."""
    mesh = next(iter(arrays.values())).sharding.mesh
    width, height, left, top = 3.6, 1.8, 4.6, 1.1
    ax = canvas(ax, left + mesh.size * (width + 0.5) - 0.5, top + len(arrays) * (height + 0.8) - 0.2)
    for column, position in enumerate(np.ndindex(mesh.devices.shape)):
        x = left + column * (width + 0.5)
        place = ", ".join(f"{name} {index}" for name, index in zip(mesh.axis_names, position, strict=True))
        write(ax, x + width / 2, 0.25, f"device {column}", 0.36)
        write(ax, x + width / 2, 0.72, place, 0.3, color=MUTED)
        for row, (label, array) in enumerate(arrays.items()):
            y = top + row * (height + 0.8)
            shard = next(each for each in array.addressable_shards if each.device == mesh.devices[position])
            (y0, y1), (x0, x1) = (
                np.array(run.indices(length)[:2]) / length
                for run, length in zip(shard.index, array.shape, strict=True)
            )
            corner, size = (x + x0 * width, y + y0 * height), ((x1 - x0) * width, (y1 - y0) * height)
            ax.add_patch(Rectangle((x, y), width, height, fc=_PALE))
            ax.add_patch(Rectangle(corner, *size, fc=tint(PALETTE[column], 0.65)))
            if max(array.shape) <= 8:
                ax.hlines(np.linspace(y, y + height, array.shape[0] + 1), x, x + width, "white", lw=1)
                ax.vlines(np.linspace(x, x + width, array.shape[1] + 1), y, y + height, "white", lw=1)
            write(ax, x + width / 2, y + height + 0.28, str(shard.data.shape), 0.3, color=MUTED)
            if column == 0:
                write(ax, left - 0.4, y + height / 2, label, 0.34, ha="right")
    return ax


def plot_cut_apply_join(whole: Any, result: Any, devices: int, ax: Axes | None = None) -> Axes:
    """The blocks that `shard_map` cuts from a vector, what each becomes, and the results joined."""
    whole, result = np.asarray(whole), np.asarray(result)
    colours = np.array(PALETTE[:devices])

    def row(label: str, array: np.ndarray, titled: bool) -> list[Panel | str]:
        blocks = enumerate(np.split(array, devices))
        panels = [Panel(block, f"device {i}" * titled, colours=colours[i]) for i, block in blocks]
        return [label, Panel(array, colours=colours.repeat(len(array) // devices)), "→←"[not titled], *panels]

    return plot_arrays(
        row("in_specs cuts", whole, titled=True),
        ["the function runs", "", "", *"↓" * devices],
        row("out_specs joins", result, titled=False),
        ax=ax,
    )


def plot_collectives(
    examples: Mapping[str, tuple[Any, Any]], ring: Sequence[tuple[int, int]], ax: Axes | None = None
) -> Axes:
    """Each collective's blocks before and after, as (devices, k) arrays, with arrows for what moves.

    A number that was only moved keeps the colour of the device that it came from. A sum is grey.
    """
    devices, left, pitch = len(ring), 3.6, 4.8
    ax = canvas(ax, left + devices * pitch - 0.6, 0.8 + 4.3 * len(examples) - 0.9)
    middles = left + pitch * np.arange(devices) + 2
    for device, x in enumerate(middles):
        write(ax, x, 0.25, f"device {device}", 0.4)
    for row, (name, (before, after)) in enumerate(examples.items()):
        before, after, y = np.asarray(before), np.asarray(after), 0.8 + 4.3 * row
        write(ax, 0, y + 1.7, name, 0.42, ha="left", family="monospace")
        if row:
            ax.axhline(y - 0.45, color=tint(GREY), lw=0.8)
        owner = {value: PALETTE[device] for device, block in enumerate(before) for value in block}
        for device, x in enumerate(middles):
            for top, block in ((y, before[device]), (y + 2.4, after[device])):
                for column, value in enumerate(block):
                    cell(ax, x - len(block) / 2 + column, top, value, owner.get(value, GREY))
        for source, target in ring if name == "ppermute" else np.ndindex(devices, devices):
            # A collective that scatters sends each device a different entry.
            start = middles[source] + (target - (devices - 1) / 2) * (before.shape[1] == devices)
            end = middles[target] + (source - (devices - 1) / 2) * (1 if after.shape[1] == devices else 0.2)
            arrow(ax, (start, y + 1), (end, y + 2.4), PALETTE[source], lw=1, mutation_scale=8)
    return ax


def plot_copy_and_sum(slopes: Sequence[float], total: float, ax: Axes | None = None) -> Axes:
    """A shared parameter copied to the devices, and their slopes added on the way back."""
    ax = canvas(ax, 20, 4.6)
    for left, title in ((0, "forwards: a copy"), (10.7, "backwards: a sum")):
        middle, backwards = left + 4.65, left > 0
        write(ax, middle, 0.25, title, 0.4)
        box(ax, middle, 1.3, (3.2, 0.85), f"slope {total:g}" if backwards else "w", _PALE)
        for device, slope in enumerate(slopes):
            x = middle + 2.35 * (device - (len(slopes) - 1) / 2)
            text = f"slope {slope:g}" if backwards else f"w × {slope:g}"
            box(ax, x, 3.6, (2.15, 0.85), text, tint(PALETTE[device]))
            write(ax, x, 4.35, f"device {device}", 0.3, color=MUTED)
            ends = [(middle + (x - middle) / 4, 1.75), (x, 3.15)]
            start, end = ends[::-1] if backwards else ends
            arrow(ax, start, end, PALETTE[device])
    return ax


def plot_losses(reference: Any, runs: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The loss at each step of some runs, over a broad line for one device."""
    ax = chart(ax, 7.5, 3.2)
    ax.semilogy(np.asarray(reference), color=tint(GREY), lw=7, label="one device")
    for (label, losses), colour in zip(runs.items(), (BLUE, RED, INK), strict=False):
        ax.semilogy(np.asarray(losses), color=colour, lw=1.4, label=label)
    ax.set(xlabel="step", ylabel="loss")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_weights(values: Any, mask: Any, devices: int, ax: Axes | None = None) -> Axes:
    """How much each real value counts in the true mean, and in a mean of the devices' means."""
    values, mask = (np.asarray(array).reshape(devices, -1) for array in (values, mask))
    colours = np.where(mask, np.array(PALETTE)[:devices, None], "0.8")

    def row(label: str, texts: Any, titled: bool = False) -> list[Panel | str]:
        shown = np.where(mask, texts, "")
        return [label] + [
            Panel(shown[i], f"device {i}" * titled, colours=colours[i], caption="") for i in range(devices)
        ]

    return plot_arrays(
        row("value", np.char.mod("%g", values), titled=True),
        row("weight in the true mean", f"1/{mask.sum()}"),
        row("in the mean of means", [[f"1/{devices * count}"] for count in mask.sum(axis=1)]),
        ax=ax,
    )


def plot_processes(ax: Axes | None = None) -> Axes:
    """Two processes with two devices each, under one mesh."""
    ax = canvas(ax, 18, 5.6)
    for process in range(2):
        x = 4 + 10 * process
        box(ax, x, 2.1, (8, 4.2), "", _PALE)
        write(ax, x, 0.5, f"process {process}" + ", and the coordinator" * (process == 0), 0.38)
        write(ax, x, 1.2, f"runs the script, and supplies the {('first', 'second')[process]} half", 0.32)
        for local in range(2):
            device, middle = 2 * process + local, x - 1.9 + 3.8 * local
            box(ax, middle, 2.8, (3.4, 1.8), f"device {device}\nblock {device}", tint(PALETTE[device]))
            arrow(ax, (middle, 3.7), (middle, 4.7), PALETTE[device], arrowstyle="<|-|>")
    arrow(ax, (8, 2.1), (10, 2.1), arrowstyle="<|-|>")
    write(ax, 9, 1.65, "network", 0.32)
    box(ax, 9, 5.15, (18, 0.9), 'one mesh, one array, and one psum over "batch"', "white", outline=True)
    return ax
