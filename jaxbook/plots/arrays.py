"""Draw small arrays as grids of cells."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from .canvas import canvas, text_width, write
from .style import GREY, INK, MUTED, PALETTE, tint

_MOST_CELLS = 1000
_TITLE, _NOTE, _VALUE = 0.36, 0.3, 0.34  # Letter heights, in cells.
_LINE = 0.5
_SLICE_GAP, _GAP = 0.35, 0.5


@dataclass
class Panel:
    """An array of up to three axes, and how to draw it. Three axes become slices, side by side."""

    array: Any
    """Numbers, booleans or short strings."""
    title: str = ""
    _: KW_ONLY
    colour_axis: int | None = None
    """Give each position along this axis its own colour."""
    colours: Any = None
    """Or one colour, or an array of colours that broadcasts to the array's shape."""
    highlight: ArrayLike | None = None
    """A mask of the cells to outline."""
    axis_names: Sequence[str] = ()
    """One name for each axis."""
    caption: str | None = None
    """The text underneath. By default, the shape."""
    show_values: bool = True
    show_indices: bool = False

    def __post_init__(self) -> None:
        self.array = array = np.asarray(self.array)
        if array.ndim > 3 or array.size > _MOST_CELLS:
            raise ValueError(
                f"Can draw up to 3 axes and {_MOST_CELLS} cells, got shape {array.shape}. Draw a slice of it."
            )
        if self.colour_axis is not None and not -array.ndim <= self.colour_axis < array.ndim:
            raise ValueError(f"colour_axis={self.colour_axis} is not an axis of shape {array.shape}.")
        if self.axis_names and len(self.axis_names) != array.ndim:
            raise ValueError(f"Got {len(self.axis_names)} axis names for shape {array.shape}.")


def plot_array(array: ArrayLike, title: str = "", *, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw one array. The options are those of `Panel`."""
    return plot_arrays([Panel(array, title, **options)], ax=ax)


def plot_arrays(*rows: Sequence[Panel | str], ax: Axes | None = None) -> Axes:
    """Draw rows of panels to one scale, with any strings, such as "→", written between them."""
    if not rows or not all(rows):
        raise ValueError('Give at least one row, such as [Panel(x), "→", Panel(y)], and no empty one.')
    return _draw_rows(rows, ax)


def draw_offscreen(*rows: Sequence[Panel | str]) -> Figure:
    """As `plot_arrays`, on a figure that pyplot neither shows nor keeps."""
    figure = Figure()
    figure.set_layout_engine("none")
    _draw_rows(rows, figure)
    return figure


def _draw_rows(rows: Sequence[Sequence[Panel | str]], target: Axes | Figure | None) -> Axes:
    table = [[_Words(item) if isinstance(item, str) else _Grid(item) for item in row] for row in rows]
    columns = range(max(map(len, table)))
    widths = [max(row[column].width for row in table if column < len(row)) for column in columns]
    aboves = [max(item.above for item in row) for row in table]
    belows = [max(item.below for item in row) for row in table]
    height = sum(aboves + belows) + _GAP * (len(table) - 1)
    ax = canvas(target, sum(widths) + _GAP * (len(widths) - 1), height)
    y = 0.0
    for row, above, below in zip(table, aboves, belows, strict=True):
        x = 0.0
        for item, width in zip(row, widths, strict=False):
            item.draw(ax, x + width / 2, y + above)
            x += width + _GAP
        y += above + below + _GAP
    return ax


class _Words:
    def __init__(self, text: str) -> None:
        self.text, self.height = text, 0.6 if len(text) == 1 and not text.isalnum() else _TITLE
        self.width = text_width(text, self.height)
        self.above = self.below = _lines(text) / 2

    def draw(self, ax: Axes, x: float, y: float) -> None:
        write(ax, x, y, self.text, self.height)


class _Grid:
    """A panel's layout. `above` and `below` are its extents from the middle of its cells."""

    def __init__(self, panel: Panel) -> None:
        self.panel, array = panel, panel.array
        self.shape = (1,) * (3 - array.ndim) + array.shape
        slices, rows, columns = self.shape
        self.labels = [_format(value) if panel.show_values else "" for value in array.flat]
        self.cell = max([1.0, *(text_width(label, _VALUE) + 0.25 for label in self.labels)])
        self.names = [""] * (3 - len(panel.axis_names)) + list(panel.axis_names)
        self.caption = f"shape {array.shape}" if panel.caption is None else panel.caption
        self.index_room = 0.4 * panel.show_indices
        self.left = (self.index_room if array.ndim > 1 else 0) + _LINE * bool(self.names[1])
        self.top = self.index_room + _LINE * bool(self.names[2])
        self.bottom = _LINE * (array.ndim == 3)
        self.span = slices * columns * self.cell + max(slices - 1, 0) * _SLICE_GAP
        texts = text_width(panel.title, _TITLE), text_width(self.caption, _NOTE)
        self.width = max(self.span + 2 * self.left, *texts)
        self.above = rows / 2 + self.top + _lines(panel.title) + 0.1
        self.below = rows / 2 + self.bottom + _lines(self.caption) + 0.05

    def draw(self, ax: Axes, x: float, y: float) -> None:
        panel, (slices, rows, columns) = self.panel, self.shape
        left, top = x - self.span / 2, y - rows / 2
        write(ax, x, y - self.above + _lines(panel.title) / 2, panel.title, _TITLE)
        write(ax, x, y + self.below - _lines(self.caption) / 2, self.caption, _NOTE, color=MUTED)
        write(ax, x, top - self.top + _LINE / 2, self.names[2], _NOTE, color=MUTED)
        write(ax, left - self.left + _LINE / 2, y, self.names[1], _NOTE, color=MUTED, rotation=90)
        stride = columns * self.cell + _SLICE_GAP
        if panel.array.ndim == 3:
            for index in range(slices):
                name = f"{self.names[0]} {index}" if self.names[0] else f"[{index}]"
                middle = left + index * stride + columns * self.cell / 2
                write(ax, middle, top + rows + 0.3, name, _NOTE, color=MUTED)
        outlined = np.broadcast_to(False if panel.highlight is None else panel.highlight, panel.array.shape)
        cells = zip(np.ndindex(*self.shape), self.labels, _fills(panel).flat, outlined.flat, strict=True)
        for (index, row, column), label, fill, outline in cells:
            x0, y0 = left + index * stride + column * self.cell, top + row
            ax.add_patch(Rectangle((x0, y0), self.cell, 1, facecolor=fill, edgecolor="white", lw=1.5))
            if outline:
                corner = (x0 + 0.04, y0 + 0.04)
                ax.add_patch(Rectangle(corner, self.cell - 0.08, 0.92, fill=False, ec=INK, lw=1.8, zorder=2))
            write(ax, x0 + self.cell / 2, y0 + 0.52, label, _VALUE)
            if panel.show_indices and row == 0:
                write(ax, x0 + self.cell / 2, y0 - 0.2, str(column), 0.26, color=MUTED)
            if panel.show_indices and index == column == 0 and panel.array.ndim > 1:
                write(ax, x0 - 0.22, y0 + 0.52, str(row), 0.26, color=MUTED)


def _lines(text: str) -> float:
    return _LINE * len(text.splitlines())


def _fills(panel: Panel) -> np.ndarray:
    shape = panel.array.shape
    if panel.colour_axis is not None:
        colours = np.array(PALETTE)[np.indices(shape)[panel.colour_axis] % len(PALETTE)]
    elif panel.colours is not None:
        colours = np.broadcast_to(panel.colours, shape)
    else:
        return np.full(shape, tint(GREY, 0.25))
    return np.array([tint(str(colour)) for colour in colours.flat])


def _format(value: Any) -> str:
    if isinstance(value, str | np.bool_ | np.integer):
        return str(value)
    if isinstance(value, np.complexfloating):
        return f"{value:.3g}"
    number = float(value) + 0.0  # Adding zero turns -0.0 into 0.0.
    return (f"{number:.0f}" if 100 <= abs(number) < 1e5 else f"{number:.3g}").replace("-", "−")
