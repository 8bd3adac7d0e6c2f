from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Technique, Values, floats, hard, no_loop, require

from ..shared import little_work


def _echo_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(signal=np.array([0.0, 1, 2, 3, 5]), kernel=np.array([1.0, 10.0]))
    yield (drawn := Case(signal=rng.normal(size=5), kernel=rng.normal(size=2)))
    yield Case(signal=rng.normal(size=8), kernel=rng.normal(size=8))
    yield Case(
        signal=np.array([1.0, -2.0, 3.0]),
        kernel=np.array([2.0]),
        think="With one tap, every position counts.",
    )
    yield Case(signal=rng.normal(size=301), kernel=rng.normal(size=120))
    yield hard.vary(
        drawn,
        {"signal": np.array([3.0, 1, -2, 0, 4]), "kernel": np.array([-1.0, 1.0])},
        "The taps add up to 0, and some of the results are negative.",
    )
    yield from hard.zeros(drawn, "kernel")
    yield from hard.zeros(drawn, "signal")
    yield from hard.scales(drawn, "signal", power=1)
    yield from hard.scales(drawn, "kernel", power=1)


def _test_real(answer: Any, _: np.random.Generator) -> None:
    dtype = jax.eval_shape(lambda *xs: answer(*xs), floats(5), floats(2)).dtype
    require(
        dtype.kind != "c",
        f"The values are right, but they have the dtype {dtype}.",
        advice="An inverse transform such as `ifft` returns complex numbers, even when their imaginary parts "
        "are 0. Take `.real`, or use `rfft` and `irfft`.",
    )


_TRANSFORM = "A Fourier transform turns all those sums of products into one product for each frequency."


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Return the sliding dot products of `signal` (n,) with `kernel` (k,), unflipped: n − k + 1 real
        numbers, where 1 ≤ k ≤ n. Use Fourier transforms from `jnp.fft`, and this fact. Pad the kernel with
        zeros to length n. Multiply the signal's transform by the complex conjugate (`.conj()`) of the
        kernel's, and transform back. You get the sliding dot products at all n positions, where a window that
        runs off the end wraps round to the start.
    """,
    hints=[
        "Which of the n positions have windows that do not wrap?",
        "`jnp.fft.rfft(kernel, n)` pads and transforms real numbers, and `jnp.fft.irfft` goes back.",
        "Give `irfft` the length n too, or it guesses an even one. Keep the first n − k + 1 results.",
    ],
    values=[
        Values(
            _echo_cases,
            lambda signal, kernel: np.array(
                [signal[i : i + len(kernel)] @ kernel for i in range(len(signal) - len(kernel) + 1)]
            ),
            atol=1e-3,
            think="Entry i is `signal[i : i + k] @ kernel`. Which transform is conjugated, and which "
            "positions do you keep? Has every transform the same length? (`irfft` guesses an even one unless "
            "you tell it.)",
            mistakes=[
                Mistake(
                    lambda signal, kernel: np.abs(np.correlate(signal, kernel)),
                    "These are the absolute values of the dot products, so their signs are lost.",
                ),
                Mistake(
                    lambda signal, kernel: np.convolve(signal, kernel, "valid"),
                    "That is the result for the flipped kernel. Do you take the conjugate of the kernel's "
                    "transform?",
                ),
            ],
        )
    ],
    techniques=[
        Technique("The result has a real dtype.", _test_real),
        no_loop("taps", lambda k: [floats(2 * k), floats(k)], think=_TRANSFORM),
        little_work(
            "No operation does work that grows as n × k.",
            lambda: [floats(200_000), floats(50_000)],
            10**8,
            "taking every dot product separately",
            _TRANSFORM,
        ),
    ],
)
