from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, WrongType, constant_size, floats, hard


def _haar(signal: np.ndarray) -> np.ndarray:
    even, odd = signal[::2], signal[1::2]
    odd -= even
    even += odd / 2
    return signal


def _haar_from_stale_values(signal: np.ndarray) -> np.ndarray:
    even, odd = signal[::2], signal[1::2]
    return np.stack([even + odd / 2, odd - even], axis=1).ravel()


def _haar_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(signal=np.array([2.0, 6.0, 10.0, 4.0])))
    yield (drawn := Case(signal=rng.normal(size=4)))
    for n in (2, 2 * 257):
        yield Case(signal=rng.normal(size=n))
    yield hard.vary(
        first,
        {"signal": np.array([3.0, -3.0, 5.0, 5.0])},
        "Here one pair's mean is 0, and the other's difference is 0.",
    )
    close = {"signal": np.array([10_000_001.0, 10_000_002, 10_000_004, 10_000_001])}
    yield hard.vary(
        first,
        close,
        "Here the numbers are large and close together. Their differences are exact.",
    )
    yield from hard.zeros(drawn, "signal")
    yield from hard.negatives(drawn, "signal")
    yield from hard.scales(drawn, "signal", power=1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        One step of the Haar wavelet transform replaces each pair (a, b) of a signal by its mean and its
        difference, ((a + b) / 2, b − a). The starter does that correctly to a NumPy array, but returns a JAX
        array unchanged. Port it. `signal` holds floats, and has shape (n,) with n even and positive.
    """,
    hints=[
        "In NumPy, whose memory does `odd -= even` write to? What does that line do in JAX?",
        "The new `even` and `odd` hold the right numbers. Nothing has put them back into `signal`.",
        "Return `signal.at[::2].set(even)`, with a second update for `odd`.",
    ],
    values=[
        Values(
            _haar_cases,
            _haar,
            think="Positions 0, 2, 4… should hold the means, and positions 1, 3, 5… the differences.",
            mistakes=[
                Mistake(
                    lambda signal: signal,
                    "The signal came back unchanged. In JAX, its slices are not views of it. Are their new "
                    "values written back, and is the array that `.set` returns kept?",
                ),
                Mistake(
                    _haar_from_stale_values,
                    "Where the means belong, you have a + b / 2. Does that use the old `odd`? In the "
                    "original, `even += odd / 2` runs after `odd` has become the difference.",
                ),
                Mistake(
                    lambda signal: _haar(signal) * np.resize([1, -1], len(signal)),
                    "The means are right, but the differences are a − b. The task asks for b − a.",
                ),
                Mistake(
                    lambda signal: _haar(signal).reshape(-1, 2).T.ravel(),
                    "The numbers are right, but all the means come first. Each pair stays in its place.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size("pairs", lambda n: [floats(2 * n)], think="A slice can update every pair at once.")
    ],
    advice={
        WrongType.where(
            lambda failure: isinstance(failure.actual, tuple | list) and len(failure.actual) == 2
        ): "The result is one array of the signal's shape. Interleave the means and the differences: the "
        "means go at positions 0, 2, 4…, and the differences at 1, 3, 5…. Which slices are those?"
    },
)
