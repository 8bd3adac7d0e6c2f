from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, hard


def _grades(track: np.ndarray) -> np.ndarray:
    return np.array([100 * up / np.hypot(east, north) for east, north, up in np.diff(track, axis=0)])


def _grade_of_largest_rise(track: np.ndarray) -> float:
    return float(_grades(track)[np.diff(track[:, 2]).argmax()])


_LARGEST_RISE = "This is the grade of the step that rises most. A shorter step can be steeper."


def _grade_cases(rng: np.random.Generator) -> Iterator[Case]:
    track = np.array([[0.0, 0.0, 10.0], [3.0, 4.0, 11.0], [3.0, 24.0, 13.0], [3.0, 34.0, 10.0]])
    yield (first := Case(track=track))
    yield Case(track=np.column_stack([track[:, :2], [10, 9, 8, 5]]))
    yield Case(track=np.array([[1.0, 2.0, -4.0], [-5.0, -6.0, 11.0]]))
    steps = rng.uniform([1, -3, -0.5], [3, 3, 0.5], (258, 3))
    steps[-1, 2] = rng.uniform(2.5, 3)  # The last step is the steepest.
    yield Case(track=steps.cumsum(axis=0))
    yield hard.vary(first, {"track": track * [1, 1, 0]}, "This track is level.")
    yield hard.vary(
        first,
        {"track": np.array([[0.0, 0, 0], [0, -4, 1], [-2, -4, 2], [0, -4, 1]])},
        "This track runs due south, then due west, and then back east.",
    )
    for factor, slope in ((2.0**-20, "gentle"), (2.0**10, "steep")):
        think = f"This track is very {slope}. The task sets no limit on the size of a grade."
        yield hard.vary(first, {"track": track * [1, 1, factor]}, think, scale=factor)
    yield from hard.scales(first, "track", power=0, factors=(2.0**-30, 2.0**20))
    yield hard.vary(
        first,
        {"track": track + np.array([500_000, 4_000_000, 1000])},
        "This track is far from the origin, as it would be on a national map. A grade depends only on the "
        "differences between neighbouring fixes.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `track` has shape (n, 3), with n ≥ 2. Every step has some horizontal length. The *grade* of a step is
        100 times its rise, divided by that length. Return the largest grade, or 0 if the track never rises.
        The starter is right, but fails under `jit`, for three reasons. Repair it.
    """,
    hints=[
        "Run `jax.jit(steepest_grade)(tracks[0])`. Which line wants a value from a tracer?",
        "NumPy, `if` and `float` all need values. Each has a replacement, or can be left out.",
        "Use `jnp.hypot`, and return `jnp.maximum(grades.max(), 0)` as the array that it is.",
    ],
    values=[
        Values(
            _grade_cases,
            lambda track: max(0.0, *_grades(track)),
            think="The result is the largest of 0 and each step's 100 · up / √(east² + north²).",
            mistakes=[
                Mistake(
                    lambda track: _grades(track).max(),
                    "This track never rises, so the result is 0. What takes the place of the `if`?",
                ),
                Mistake(
                    lambda track: np.abs(_grades(track)).max(),
                    "That is the steepest step in either direction. Do you count a descent as a climb?",
                ),
                Mistake(_grade_of_largest_rise, _LARGEST_RISE),
                Mistake(lambda track: max(0.0, _grade_of_largest_rise(track)), _LARGEST_RISE),
            ],
        )
    ],
    techniques=[constant_size("fixes", lambda n: [floats(n, 3)], think="Work on all the steps at once.")],
)
