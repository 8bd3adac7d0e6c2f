from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, hard, ints, no_loop


def _reading_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(labels=np.array([0, 0, 0, 1, 1]), guesses=np.array([0, 1, 1, 1, 1]), count=2))
    yield Case(
        labels=np.array([0, 0, 1, 1]),
        guesses=np.array([0, 2, 0, 0]),
        count=4,
        think="Here class 1 is never guessed, class 2 never occurs, and class 3 does neither. Where there "
        "is nothing to divide by, give 0.",
    )
    # One class is common enough that its count does not fit in a byte, and some are rare.
    labels = 256 - np.minimum(rng.geometric(0.4, 1500) - 1, 11)
    yield Case(
        labels=labels, guesses=np.where(rng.random(1500) < 0.6, labels, rng.integers(0, 257, 1500)), count=257
    )
    yield Case(
        labels=np.array([0]),
        guesses=np.array([0]),
        count=2,
        think="Here there is only one example.",
    )
    yield hard.vary(
        first,
        {"labels": np.array([1, 1, 0, 1, 1]), "guesses": np.array([1, 1, 0, 1, 1])},
        "Here class 0 occurs exactly once, and is guessed exactly once.",
    )
    yield hard.vary(first, {"guesses": np.array([1, 1, 1, 0, 0])}, "Here every guess is wrong.")
    yield hard.vary(
        first,
        {"labels": np.ones(5, int), "guesses": np.ones(5, int)},
        "Here every guess is right, but class 0 is never guessed and never occurs.",
    )


def _shares_right(by: np.ndarray, other: np.ndarray, count: int) -> np.ndarray:
    return np.array([np.mean(other[by == c] == c) if c in by else 0.0 for c in range(count)])


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A class's *precision* is the share of the guesses of that class that were right. Its *recall* is
        the share of the examples of that class that were guessed right. `labels` and `guesses` have shape
        (n,), and run from 0 to `count` − 1. Return `(precision, recall)`, each of shape (count,). Where
        there is nothing to take a share of, give 0.
    """,
    hints=[
        "Where in a confusion matrix are the right answers for a class? Where are all its guesses?",
        "With labels as rows, both shares are the diagonal: over the column sums, and over the row sums.",
        "Build the matrix with `.at[labels, guesses].add(1)`. Divide by `jnp.maximum(sums, 1)`.",
    ],
    values=[
        Values(
            _reading_cases,
            lambda labels, guesses, count: (
                _shares_right(guesses, labels, count),
                _shares_right(labels, guesses, count),
            ),
            static=["count"],
            think="Count each class's right answers. Divide by how often it was guessed for the precision, "
            "and by how often it occurs for the recall.",
            mistakes=[
                Mistake(
                    lambda labels, guesses, count: (
                        _shares_right(labels, guesses, count),
                        _shares_right(guesses, labels, count),
                    ),
                    "The two are swapped. Precision divides by how often the class was *guessed*.",
                )
            ],
        )
    ],
    techniques=[
        no_loop("examples", lambda n: [ints(n), ints(n)], call=lambda answer, *args: answer(*args, 3)),
        no_loop(
            "classes", lambda c: [ints(c)], call=lambda answer, each: answer(each[:3], each[1:4], len(each))
        ),
    ],
)
