from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats


def _grades(track: np.ndarray) -> np.ndarray:
    return np.array([100 * up / np.hypot(east, north) for east, north, up in np.diff(track, axis=0)])


def _grade_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(track=np.array([[0.0, 0.0, 10.0], [3.0, 4.0, 11.0], [3.0, 24.0, 13.0], [3.0, 34.0, 10.0]]))
    yield Case(track=np.array([[0.0, 0.0, 10.0], [3.0, 4.0, 9.0], [3.0, 14.0, 8.0]]))
    yield Case(track=np.array([[1.0, 2.0, 0.0], [-5.0, -6.0, 15.0]]))
    steps = rng.uniform([1, -3, -0.5], [3, 3, 0.5], (9, 3))
    steps[rng.integers(1, 9), 2] = rng.uniform(0.1, 0.5)  # One step is sure to rise.
    yield Case(track=steps.cumsum(axis=0))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `track` has shape (n, 3), with n ≥ 2, and the runner never stands still. The *grade* of a step
        is 100 times its rise, divided by its horizontal length. Return the largest grade, or 0 if the
        track never rises. The starter is right, but fails under `jit`, for three reasons. Repair it.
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
                Mistake(lambda track: np.abs(_grades(track)).max(), "You counted a descent as a climb."),
                Mistake(
                    lambda track: _grades(track)[np.diff(track[:, 2]).argmax()],
                    "This is the grade of the step that rises most. A shorter step can be steeper.",
                ),
            ],
        )
    ],
    techniques=[constant_size("fixes", lambda n: [floats(n, 3)], think="Work on all the steps at once.")],
)
