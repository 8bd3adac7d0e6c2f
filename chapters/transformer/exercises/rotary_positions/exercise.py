from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, ints, no_loop


def _rotate(xs: np.ndarray, positions: np.ndarray, step: int = 2, halves: bool = False) -> np.ndarray:
    result, size = np.empty(xs.shape), xs.shape[2]
    for row, i in np.ndindex(len(xs), size // 2):
        angle = positions[row] / 10_000 ** (step * i / size)
        pair = [i, i + size // 2] if halves else [2 * i, 2 * i + 1]
        rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        result[row][:, pair] = xs[row][:, pair] @ rotation.T
    return result


def _side_by_side(xs: np.ndarray, positions: np.ndarray) -> np.ndarray:
    rotated = _rotate(xs, positions)
    return np.concatenate([rotated[..., 0::2], rotated[..., 1::2]], axis=-1)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(xs=np.tile([1.0, 0, 0, 2], (2, 1, 1)), positions=np.array([0, 1]))
    yield (drawn := Case(xs=rng.normal(size=(3, 2, 6)), positions=np.array([7, 0, 2])))
    yield hard.vary(drawn, {"positions": np.array([999, 300, 300])}, "Here the positions are large.")
    yield Case(xs=rng.normal(size=(1, 3, 2)), positions=np.array([5]))
    yield from hard.zeros(drawn, "xs")
    yield from hard.scales(drawn, "xs", power=1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `xs` holds queries or keys, in shape (t, heads, d), where d is even. `positions`, of shape (t,), holds
        integers from 0 to 1,000, in any order. Take the entries 2i and 2i + 1 of each vector as a point (a,
        b), and rotate it by the angle θ = position / 10000^(2i / d), to (a cos θ − b sin θ, a sin θ + b cos
        θ). Return the rotated vectors, in the shape of `xs`, with each pair where it was.
    """,
    hints=[
        "There is one angle for each position and pair, and the heads share it. Which shape broadcasts so?",
        "`xs[..., 0::2]` holds every a, and `xs[..., 1::2]` every b. Give the angles the shape (t, 1, d / "
        "2).",
        "Stack the new a and b along a new last axis, and reshape to `xs.shape`. That puts each pair back.",
    ],
    values=[
        Values(
            _cases,
            _rotate,
            atol=1e-3,  # float32 holds an angle of several hundred to about 1e-4.
            think="Pair i of row r is rotated by `positions[r] / 10000 ** (2 * i / d)`, in every head.",
            mistakes=[
                Mistake(
                    lambda xs, positions: _rotate(xs, -positions),
                    "These are rotated the other way. Check the signs of the sines.",
                ),
                Mistake(
                    lambda xs, positions: _rotate(xs, np.arange(len(xs))),
                    "You used the number of each row as its position. Use `positions`.",
                ),
                Mistake(
                    lambda xs, positions: _rotate(xs, positions, halves=True),
                    "You paired entry i with entry i + d / 2. Some models do, but here neighbours are "
                    "paired.",
                ),
                Mistake(
                    lambda xs, positions: _rotate(xs, positions, step=1),
                    "Your exponent is i / d. For pair i it should be 2i / d.",
                ),
                Mistake(
                    _side_by_side,
                    "The numbers are right, but every a comes before every b. Put each pair back where it "
                    "was.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop("positions", lambda t: [floats(t, 2, 4), ints(t)]),
        no_loop("pairs", lambda n: [floats(3, 2, 2 * n), ints(3)]),
    ],
)
