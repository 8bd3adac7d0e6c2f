from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_loop


def _velocity_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(velocities=np.array([[3.0, 4.0], [0.0, -2.0], [5.0, 12.0]]))
    yield (drawn := Case(velocities=rng.normal(size=(3, 2))))
    yield Case(velocities=rng.normal(size=(1, 2)))
    yield Case(velocities=rng.normal(size=(257, 2)))
    yield from hard.zeros(drawn, "velocities")
    yield from hard.ties(drawn, "velocities")
    yield from hard.negatives(drawn, "velocities")
    yield from hard.scales(drawn, "velocities", power=1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Each row of `velocities`, of shape (n, 2), is one ball's velocity (vx, vy). Return the balls' speeds,
        √(vx² + vy²), with shape (n,). Write it as you would in NumPy, with `jnp` in place of `np`.
    """,
    hints=[
        "The input has two axes and the result has one. Which axis should disappear?",
        "Square every entry, add up each row, and take the square root.",
        "`jnp.sum(velocities**2, axis=1)` has shape (n,). Pass it to `jnp.sqrt`, and return the result.",
    ],
    values=[
        Values(
            _velocity_cases,
            lambda velocities: np.array([np.hypot(vx, vy) for vx, vy in velocities]),
            think="Entry i is the square root of the sum of the squares in row i.",
            mistakes=[
                Mistake(lambda v: (v**2).sum(axis=1), "These are the squares of the speeds. Take the root."),
                Mistake(
                    lambda v: np.linalg.norm(v, axis=0),
                    "That is one number for each column. Each ball is a row, so which axis should disappear?",
                ),
                Mistake(
                    np.linalg.norm,
                    "That is one number for the whole array, and each ball needs its own. Is an `axis=` "
                    "missing?",
                ),
            ],
        )
    ],
    techniques=[
        no_loop("balls", lambda n: [floats(n, 2)], think="Work on all the rows at once, with `axis=`.")
    ],
)
