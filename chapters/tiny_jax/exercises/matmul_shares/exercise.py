from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard

from ..shared import NEARLY, in_numpy


def _matmul_cases(rng: np.random.Generator) -> Iterator[Case]:
    def drawn(stack: tuple[int, ...], n: int, k: int, m: int) -> Case:
        think = "Here one `y` serves every matrix in the stack, so its shares from them all add up." * bool(
            stack
        )
        weight, x, y = (rng.normal(size=shape) for shape in [(*stack, n, m), (*stack, n, k), (k, m)])
        return Case(weight=weight, x=x, y=y, think=think)

    x, y = np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([[5.0, 6.0], [7.0, 8.0]])
    yield Case(weight=np.array([[0.0, 1.0], [0.0, 0.0]]), x=x, y=y)
    yield (plain := drawn((), 2, 3, 4))
    yield from (drawn((2,), 3, 1, 2), drawn((3, 2), 3, 3, 3), drawn((2, 1, 2), 2, 3, 4))
    yield drawn((257,), 1, 2, 1)
    yield hard.vary(
        drawn((1,), 1, 2, 1), {}, "Here several axes have length 1. Each share has the shape of its argument."
    )
    yield from hard.zeros(plain, "x", "y")
    yield from hard.scales(plain, "weight", "x", "y", power=2)
    yield from hard.zeros(plain, "weight")
    for name, power in [("weight", (1, 1)), ("x", (0, 1)), ("y", (1, 0))]:
        yield from hard.scales(plain, name, power=power, factors=[2.0**-40])


def _shares_by_entry(weight: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    for_x, for_y = np.zeros(x.shape), np.zeros(y.shape)
    for *row, column in np.ndindex(weight.shape):
        for_x[*row] += weight[*row, column] * y[:, column]
        for_y[:, column] += weight[*row, column] * x[*row]
    return for_x, for_y


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write the backward rule for `x @ y`. `x` is a matrix or a stack of them, with shape (…, n, k), and `y`
        is one matrix, of shape (k, m). `weight` has the shape of the product, (…, n, m). Return the pair of
        shares, with the shapes of `x` and of `y`: the gradients of `(weight * (x @ y)).sum()` in each. All
        are NumPy arrays. Work in NumPy, since JAX's float32 is not accurate enough to pass.
    """,
    hints=[
        "Start with no stack. Which entries of the product does `x[i, j]` affect, and with what slopes?",
        "For matrices, the shares are `weight @ y.T` and `x.T @ weight`. With a stack, `y` is broadcast. "
        "What does that become on the way back?",
        "A stack of matrices times `y` is one tall matrix times `y`. For the share of `y`, reshape `x` to "
        "(−1, k) and `weight` to (−1, m).",
    ],
    values=[
        Values(
            _matmul_cases,
            _shares_by_entry,
            call=lambda answer, *arrays: answer(*in_numpy(*arrays)),
            jit=False,
            rtol=0,
            atol=1e-10,
            think="Entry [i, c] of the product is the sum over j of `x[i, j] * y[j, c]`. Its weight goes "
            "back to each factor, times the other factor. If only the last digits are wrong, look "
            "for a `jnp`.",
            mistakes=[
                Mistake(
                    lambda weight, x, y: (weight @ y, x @ weight),
                    "Those are `weight @ y` and `x @ weight`. A backward rule uses the transpose of the "
                    "other matrix. Try shapes that are not square.",
                ),
                Mistake(
                    lambda weight, x, y: (weight * y, weight * x),
                    "That is the rule for `x * y`. In `x @ y`, an entry of `x` affects a whole row.",
                ),
                Mistake(
                    lambda weight, x, y: (weight @ y.T, x.swapaxes(-1, -2) @ weight),
                    "That has a share of `y` for each matrix in the stack. `y` was broadcast, so sum them.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("mismatch in its core dimension|could not be broadcast"): (
            "Two shapes do not fit. Write down the shapes on each side of the operation. If you use `.T` on "
            "a stack, note that it reverses all the axes, and not only the last two."
        ),
        **NEARLY,
    },
)
