from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_loop

from ..shared import slide


def _slide_columns(signals: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    return np.array([slide(signal, kernel) for signal, kernel in zip(signals.T, kernels, strict=True)]).T


def _column_cases(rng: np.random.Generator) -> Iterator[Case]:
    signals = np.array([[0.0, 1.0], [1.0, 0.0], [2.0, 0.0], [3.0, 2.0], [4.0, 0.0]])
    yield Case(signals=signals, kernels=np.array([[2.0, 3.0, 4.0], [1.0, 0.0, -1.0]]))
    for n, b, k in [(12, 1, 12), (5, 3, 3), (4, 257, 1)]:
        yield Case(signals=rng.uniform(-1, 1, (n, b)), kernels=rng.uniform(-1, 1, (b, k)))
    drawn = Case(signals=rng.normal(size=(5, 2)), kernels=rng.normal(size=(2, 3)))
    yield from hard.zeros(drawn, "kernels")
    yield from hard.zeros(drawn, "signals")
    yield from hard.scales(drawn, "signals", "kernels", power=2)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A logger writes one row for each instant, so `signals` has shape (n, b): each signal is a *column*.
        Each has its own kernel, which is a *row* of `kernels`, of shape (b, k). Return the sliding dot
        products in the logger's layout, (n − k + 1, b). Assume k ≤ n. Try it with no transpose.
    """,
    hints=[
        "Find b in each of the three shapes. At which position is it?",
        "Each argument has its own entry in `in_axes`, and the entries need not be equal.",
        "Use `jax.vmap(convolve, in_axes=(1, 0), out_axes=1)`.",
    ],
    values=[
        Values(
            _column_cases,
            _slide_columns,
            think="Column i of the result comes from column i of `signals` and row i of `kernels`.",
            mistakes=[
                Mistake(
                    lambda signals, kernels: _slide_columns(signals, kernels).T,
                    "The numbers are right, but the batch is on axis 0, where `vmap` puts it unless "
                    "`out_axes` says otherwise.",
                ),
                Mistake(
                    lambda signals, kernels: _slide_columns(signals, kernels[:, ::-1]),
                    "That is the result when each kernel is flipped. Did you use `jnp.convolve`? It flips "
                    "the kernel, and `jnp.correlate` does not.",
                ),
            ],
        )
    ],
    techniques=[no_loop("signals", lambda b: [floats(7, b), floats(b, 3)])],
)
