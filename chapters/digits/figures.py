"""Figures for the digits project."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, MultipleLocator, PercentFormatter

from jaxbook.plots import BLUE, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import box, canvas, chart, picture, text_width, write
from jaxbook.plots.style import BESIDE, MUTED


def plot_splits(sizes: Sequence[int], ax: Axes | None = None) -> Axes:
    """What each run of cross-validation, and then the final run, does with each fold and the test part."""
    count, step = len(sizes), 3.1
    ax = canvas(ax, 2.8 + step * (count + 1), count + 2.6)
    xs = 3.9 + step * np.arange(count + 1) + 0.4 * (np.arange(count + 1) == count)
    titles = [f"fold {fold}\n{size} pictures" for fold, size in enumerate(sizes)] + ["test part"]
    for x, title in zip(xs, titles, strict=True):
        write(ax, x, 0.5, title, 0.34)
    for run in range(count + 1):
        y, final = 1.7 + run + 0.4 * (run == count), run == count
        write(ax, 2.1, y, "final run" if final else f"run {run}", 0.36, ha="right")
        for part, x in enumerate(xs):
            if part == count:
                text, colour = ("score, once", RED) if final else ("not loaded", "0.8")
            else:
                text, colour = ("validate", ORANGE) if part == run else ("learn", BLUE)
            box(ax, x, y, (step - 0.15, 0.85), text, tint(colour))
    return ax


def plot_epochs(rows: Any, mask: Any, ax: Axes | None = None) -> Axes:
    """The batches (epochs, steps, size) of row numbers, with those that `mask` hides in orange."""
    panels: list[Panel | str] = []
    for number, batches in enumerate(np.asarray(rows)):
        left = ", ".join(map(str, np.setdiff1d(np.arange(len(mask)), batches)))
        colours = np.where(np.asarray(mask)[batches], BLUE, ORANGE)
        names = ("step", "")
        panels.append(
            Panel(batches, f"epoch {number}", colours=colours, axis_names=names, caption=f"{left} sits out")
        )
    return plot_arrays(panels, ax=ax)


def plot_learning(learnt: Any, held_out: Any, title: str, ax: Axes | None = None) -> Axes:
    """The loss after each epoch, on the pictures that were learnt from and on those that were not."""
    ax = chart(ax, 4, 3)
    epochs = np.arange(1, len(learnt) + 1)
    ax.semilogy(epochs, held_out, color=ORANGE, label="validation")
    ax.semilogy(epochs, learnt, color=BLUE, label="training")
    ax.set(xlabel="epoch", title=title)
    spec = ax.get_subplotspec()
    if spec is None or spec.is_first_col():
        ax.set_ylabel("mean loss")
    if spec is None or spec.is_last_col():
        ax.legend(loc="lower left")
    return ax


def plot_sweep(rates: Any, noises: Any, losses: Any, ax: Axes | None = None) -> Axes:
    """Losses (rates, noises, folds): a line through the means for each noise, and a dot for each fold."""
    ax = chart(ax, 7, 3.2)
    rates, losses = np.asarray(rates), np.asarray(losses)
    for column, noise in enumerate(noises):
        xs = rates * 1.07 ** (column - (len(noises) - 1) / 2)  # Side by side, so that no dot hides another.
        ax.loglog(xs, losses[:, column].mean(axis=1), color=PALETTE[column], label=f"noise {noise:g}")
        ax.loglog(xs, losses[:, column], "o", color=PALETTE[column], ms=4, alpha=0.6)
    ax.minorticks_off()
    ax.set_xticks(rates, [f"{rate:g}" for rate in rates])
    ticks = [tick for tick in (0.01, 0.03, 0.1, 0.3, 1, 3) if losses.min() / 2 < tick < 2 * losses.max()]
    ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.set(xlabel="learning rate", ylabel="validation loss")
    ax.legend(**BESIDE)
    return ax


def plot_opinions(images: Any, labels: Any, probabilities: Any, ax: Axes | None = None) -> Axes:
    """Pictures, each above the probabilities (members, pictures, 10) that the members give it."""
    probabilities, side, step = np.asarray(probabilities), 0.42, 4.7
    members, top = len(probabilities), 3.0
    ax = canvas(ax, 1.9 + step * len(images), top + side * members + 0.6)
    for member in range(members):
        write(ax, 1.7, top + side * (member + 0.5), f"member {member}", 0.3, ha="right")
    for column, (image, label) in enumerate(zip(images, labels, strict=True)):
        x = 1.9 + step * column
        write(ax, x + 5 * side, 0.25, f"labelled {label}", 0.34)
        picture(ax, x + 5 * side - 1.05, 0.65, image, 2.1)
        extent = (x, x + 10 * side, top + side * members, top)
        ax.imshow(
            probabilities[:, column], cmap="Blues", vmin=0, vmax=1, extent=extent, interpolation="nearest"
        )
        for digit in range(10):
            style = {"weight": "bold"} if digit == label else {"color": MUTED}
            write(ax, x + side * (digit + 0.5), top + side * members + 0.3, str(digit), 0.3, **style)
    return ax


def plot_found(found: Mapping[str, Any], xlabel: str, ylabel: str, ax: Axes | None = None) -> Axes:
    """For each way to order the pictures, the running count of finds as more of them are looked at."""
    ax = chart(ax, 7.5, 3)
    for number, (name, counts) in enumerate(found.items()):
        ax.plot(np.r_[0, counts], ("-", "--", "-.", ":")[number % 4], label=name)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.legend(**BESIDE)
    return ax


def plot_confusion(matrix: Any, ax: Axes | None = None) -> Axes:
    """A confusion matrix, shaded by its mistakes alone, which the diagonal would otherwise drown."""
    matrix = np.asarray(matrix)
    ax = chart(ax, 4.8, 4.4)
    mistakes = np.ma.masked_where(np.eye(len(matrix)) > 0, matrix)
    ax.set_facecolor(tint(BLUE, 0.25))
    ax.imshow(mistakes, cmap="Oranges", vmin=0, vmax=1.6 * max(mistakes.max(), 1))
    for row, column in np.argwhere(matrix):
        ax.text(column, row, str(matrix[row, column]), ha="center", va="center", color=INK, size=9)
    ax.set(xlabel="read as", ylabel="labelled", xticks=range(len(matrix)), yticks=range(len(matrix)))
    return ax


def plot_gallery(rows: Mapping[str, tuple[Any, Any]], ax: Axes | None = None) -> Axes:
    """Named rows, each of pictures and their captions."""
    side, step, height = 2.0, 2.2, 2.9
    left = max(text_width(name, 0.38) for name in rows) + 0.3
    ax = canvas(ax, left + step * max(len(images) for images, _ in rows.values()), height * len(rows))
    for row, (name, (images, captions)) in enumerate(rows.items()):
        write(ax, left - 0.3, height * row + side / 2, name, 0.38, ha="right")
        for column, (image, caption) in enumerate(zip(images, captions, strict=True)):
            picture(ax, left + step * column, height * row, image, side)
            write(ax, left + step * column + side / 2, height * row + side + 0.4, str(caption), 0.38)
    return ax


def plot_scores(scores: Mapping[str, Sequence[float]], target: float, ax: Axes | None = None) -> Axes:
    """Each reader's (score, low, high), beside the target."""
    ax = chart(ax, 7, 1.1 + 0.45 * len(scores))
    for row, (score, low, high) in enumerate(scores.values()):
        ax.errorbar(score, row, xerr=[[score - low], [high - score]], fmt="o", color=BLUE, capsize=4)
    ax.axvline(target, color=RED, ls="--", lw=1.2)
    ax.text(target, 1.05, "target", color=RED, ha="center", transform=ax.get_xaxis_transform())
    ax.set_yticks(range(len(scores)), list(scores))
    ax.set(xlabel="test accuracy, with its 95% interval", ylim=(len(scores) - 0.5, -0.5))
    ax.set_xlim(min(target, *(low for _, low, _ in scores.values())) - 0.01, 1)
    ax.xaxis.set_major_locator(MultipleLocator(0.01))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax
