from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_loop

from ..shared import slide


def _slide_rows(signals: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return np.array([slide(signal, kernel) for signal in signals])


def _shared_cases(rng: np.random.Generator) -> Iterator[Case]:
    signals = np.array([[0.0, 1.0, 2.0, 3.0, 4.0], [1.0, 0.0, 0.0, 2.0, 0.0]])
    yield Case(signals=signals, kernel=np.array([2.0, 3.0, 4.0]))
    for b, n, k in [(1, 4, 1), (3, 4, 4), (257, 20, 12)]:
        yield Case(signals=rng.uniform(-1, 1, (b, n)), kernel=rng.uniform(-1, 1, k))
    drawn = Case(signals=rng.normal(size=(2, 5)), kernel=rng.normal(size=3))
    yield from hard.zeros(drawn, "kernel")
    yield from hard.zeros(drawn, "signals")
    yield from hard.scales(drawn, "signals", "kernel", power=2)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Slide one `kernel`, of shape (k,), along each of `signals`, of shape (b, n), where k ≤ n. Return the
        dot products, with shape (b, n − k + 1). Do not flip the kernel. You may call `convolve`, which is
        also in `jaxbook.chapters.vmap`, and you may loop over positions or over the kernel's entries.
    """,
    hints=[
        "Which of the two arguments has a batch axis, and which is the same for every signal?",
        "`in_axes` takes one entry for each argument, and None means that the argument is shared.",
        "Call `jax.vmap(convolve, in_axes=(0, None))` on the signals and the kernel.",
    ],
    values=[
        Values(
            _shared_cases,
            _slide_rows,
            think="Entry [i, j] is the dot product of the whole kernel with `signals[i, j : j + k]`.",
            mistakes=[
                Mistake(
                    lambda signals, kernel: _slide_rows(signals, kernel[::-1]),
                    "That is the result when the kernel is flipped. Did you use `jnp.convolve`? It flips the "
                    "kernel, and `jnp.correlate` does not.",
                ),
                Mistake(
                    lambda signals, kernel: _slide_rows(signals, kernel).T,
                    "The numbers are right, but the batch is on axis 1, and it should be on axis 0. Which "
                    "axis do you stack along, or give as `out_axes`?",
                ),
                Mistake(
                    lambda signals, kernel: _slide_rows(signals, kernel)[:, :-1],
                    "The last window is missing. It starts at n − k, so there are n − k + 1.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop(
            "signals",
            lambda b: [floats(b, 7), floats(3)],
            think="`vmap` can go over the signals. None in `in_axes` lets them all share the kernel.",
        )
    ],
)
