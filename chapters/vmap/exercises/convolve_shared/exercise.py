from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, no_loop

from ..shared import slide


def _shared_cases(rng: np.random.Generator) -> Iterator[Case]:
    signals = np.array([[0.0, 1.0, 2.0, 3.0, 4.0], [1.0, 0.0, 0.0, 2.0, 0.0]])
    yield Case(signals=signals, kernel=np.array([2.0, 3.0, 4.0]))
    for b, n, k in [(1, 4, 1), (3, 4, 4), (5, 12, 2)]:
        yield Case(signals=rng.normal(size=(b, n)), kernel=rng.normal(size=k))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Slide one `kernel`, of shape (k,), along each of `signals`, of shape (b, n), where k ≤ n.
        Return the dot products, with shape (b, n − k + 1). Do not flip the kernel. You may call
        `convolve`, which is also in `jaxbook.chapters.vmap`, and you may loop over positions or over the
        kernel's entries.
    """,
    hints=[
        "Which of the two arguments has a batch axis, and which is the same for every signal?",
        "`in_axes` takes one entry for each argument, and None means that the argument is shared.",
        "Call `jax.vmap(convolve, in_axes=(0, None))` on the signals and the kernel.",
    ],
    values=[
        Values(
            _shared_cases,
            lambda signals, kernel: np.array([slide(signal, kernel) for signal in signals]),
            think="Entry [i, j] is the dot product of the whole kernel with `signals[i, j : j + k]`.",
            mistakes=[
                Mistake(
                    lambda signals, kernel: np.array([slide(signal, kernel[::-1]) for signal in signals]),
                    "Your kernel is flipped, as `jnp.convolve` flips it. `jnp.correlate` does not.",
                ),
                Mistake(
                    lambda signals, kernel: np.array([slide(signal, kernel) for signal in signals]).T,
                    "The numbers are right, but the batch is on axis 1. Where does `out_axes` put it?",
                ),
            ],
        )
    ],
    techniques=[
        no_loop(
            "signals",
            lambda b: [floats(b, 7), floats(3)],
            think="Map over the batch, and share the kernel with `in_axes=None` instead of copying it.",
        )
    ],
)
