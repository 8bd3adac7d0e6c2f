from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Technique,
    Values,
    constant_size,
    floats,
    hard,
    no_large_intermediate,
    require,
    trace_answer,
)

from ..shared import few_loops


def _filter_grid(grid: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    height, width = kernel.shape
    result = np.zeros((len(grid) - height + 1, grid.shape[1] - width + 1))
    for i, j in np.ndindex(result.shape):
        result[i, j] = (grid[i : i + height, j : j + width] * kernel).sum()
    return result


def _grid_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(grid=np.arange(9.0).reshape(3, 3), kernel=np.array([[1.0, 10.0], [0.0, 100.0]]))
    yield (drawn := Case(grid=rng.normal(size=(3, 3)), kernel=rng.normal(size=(2, 2))))
    yield Case(grid=rng.normal(size=(4, 6)), kernel=rng.normal(size=(1, 1)))
    yield Case(grid=rng.normal(size=(3, 257)), kernel=rng.normal(size=(3, 4)))
    yield from hard.zeros(drawn, "kernel")
    yield from hard.scales(drawn, "grid", power=1)
    yield from hard.scales(drawn, "kernel", power=1, factors=(2.0**-30, 2.0**20))
    for value in (np.nan, np.inf):
        grid = drawn.args["grid"].copy()
        grid[0, 2] = value
        think = f"One corner of the grid is {value}. It must reach the one result whose window covers it."
        yield hard.vary(drawn, {"grid": grid}, think)


def _test_only_slices(answer: Any, _: np.random.Generator) -> None:
    used = trace_answer(answer, [floats(300, 200), floats(3, 3)]).primitives
    require(
        "conv_general_dilated" not in used and "fft" not in used,
        "The values are right, but it calls a library's convolution or an FFT.",
        advice="The compiler cannot fuse through those. Multiply shifted slices by numbers, and add them up.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The sensors under the deck form a grid of floats, of shape (m, n). Slide a small `kernel` of floats,
        of shape (h, w), over it without flipping, and return the sum of the products at each place where it
        fits: shape (m − h + 1, n − w + 1). A broken sensor gives NaN or infinity. Write it so that the
        compiler can fuse it into one pass.
    """,
    hints=[
        "Which entries of the grid does `kernel[0, 0]` ever multiply? And `kernel[1, 2]`?",
        "Each tap multiplies one rectangle of the grid, which has the shape of the result.",
        "Loop in Python over the taps (i, j), and add up `kernel[i, j] * grid[i : i + rows, j : j + "
        "columns]`.",
    ],
    values=[
        Values(
            _grid_cases,
            _filter_grid,
            think="Entry [i, j] of the result is the sum of `grid[i : i + h, j : j + w] * kernel`.",
            mistakes=[
                Mistake(
                    lambda grid, kernel: _filter_grid(grid, kernel[::-1, ::-1]),
                    "That is the result for the flipped kernel.",
                ),
                Mistake(
                    lambda grid, kernel: _filter_grid(grid, kernel.T),
                    "That is the result for the transposed kernel.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size("rows of the grid", lambda m: [floats(m, 5), floats(2, 2)]),
        constant_size("columns of the grid", lambda n: [floats(5, n), floats(2, 2)]),
        few_loops(
            "It has no sequential JAX loop.",
            lambda: [floats(300, 200), floats(3, 3)],
            0,
            "Each step of a compiled loop is a pass of its own. A Python loop over the taps is unrolled, "
            "and fuses.",
        ),
        Technique("It calls no convolution routine and no FFT.", _test_only_slices),
        no_large_intermediate(
            "an array of all the windows (twice the size of the grid, or more)",
            lambda: [floats(300, 200), floats(3, 3)],
            elements=2 * 300 * 200,
            think="Add each tap's product into a running total, which has the shape of the result.",
        ),
    ],
)
