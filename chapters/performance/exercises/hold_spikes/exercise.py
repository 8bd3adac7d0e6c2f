from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, hard, no_loop


def _hold(samples: np.ndarray, jump: float) -> np.ndarray:
    for t in range(1, len(samples)):
        for sensor in range(samples.shape[1]):
            if abs(samples[t, sensor] - samples[t - 1, sensor]) > jump:
                samples[t, sensor] = samples[t - 1, sensor]
    return samples


def _hold_all_at_once(samples: np.ndarray, jump: float) -> np.ndarray:
    before = np.concatenate([samples[:1], samples[:-1]])
    return np.where(np.abs(samples - before) > jump, before, samples)


def _spike_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(samples=np.array([[5.0], [6], [50], [7], [9]]), jump=2.0))
    yield Case(samples=np.array([[9.0, -9.0]]), jump=1.0)
    samples = rng.integers(-8, 9, (257, 4)) / 2
    samples[3:, 0] += 20  # This sensor never comes back, so it is held to the end.
    yield Case(samples=samples, jump=2.5)
    yield hard.vary(first, {"jump": 0.0}, "With a `jump` of 0, any change at all is a spike.")
    yield from hard.scales(first, "samples", "jump", power=1, factors=(2.0**-30, 2.0**20))
    think = "The spike is infinite. It is replaced, and must leave no trace in the result."
    yield hard.vary(first, {"samples": np.array([[5.0], [6], [np.inf], [7], [9]])}, think)
    yield hard.vary(
        first,
        {"samples": np.array([[5.0], [6], [np.nan], [20], [9]])},
        "One sample is NaN, and every comparison with NaN is false. What does the Numba loop do with that "
        "sample, and with the next?",
    )
    yield hard.vary(
        first,
        {"samples": np.array([[-np.inf], [6], [7], [np.inf], [9]])},
        "The first sample is minus infinity. The Numba loop keeps it, and compares the next sample with it.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        This Numba function removes electrical spikes from `samples`, floats of shape (time, sensors), with at
        least one row. A sample may be NaN or infinite.

        ```python
        @numba.njit
        def hold_spikes(samples, jump):
            for t in range(1, len(samples)):
                for sensor in range(samples.shape[1]):
                    if abs(samples[t, sensor] - samples[t - 1, sensor]) > jump:
                        samples[t, sensor] = samples[t - 1, sensor]
            return samples
        ```

        The starter is a port to JAX that runs fast and gives different numbers. Make it give the same ones.
    """,
    hints=[
        "When the Numba loop reads `samples[t - 1]`, is that always the value that it was given?",
        "Each step depends on the *result* of the one before, so time needs a loop. The sensors do not.",
        "`scan` over the rows, starting from `samples[0]`, and carry the last row that you put out.",
    ],
    values=[
        Values(
            _spike_cases,
            _hold,
            think="Each sample is compared with the previous entry of the result, and is replaced by it if "
            "they differ by more than `jump`. The first row never changes.",
            mistakes=[
                Mistake(
                    _hold_all_at_once,
                    "That is the result of comparing each sample with the previous *input*. The Numba loop "
                    "has already repaired that one.",
                ),
                Mistake(
                    lambda samples, jump: _hold(np.vstack([0 * samples[:1], samples]), jump)[1:],
                    "That is the result if the first row is compared with 0. It has nothing before it, so it "
                    "is kept.",
                ),
                Mistake(
                    lambda samples, jump: _hold(samples, np.nextafter(jump, -np.inf)),
                    "A sample that differs by exactly `jump` was replaced. A spike differs by more than "
                    "`jump`.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size("time steps", lambda n: [floats(n, 3), floats()]),
        no_loop("sensors", lambda n: [floats(5, n), floats()]),
    ],
)
