from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, hard, ints


def _tally(votes: np.ndarray, n: int) -> np.ndarray:
    return np.array([np.count_nonzero(votes == candidate) for candidate in range(n)])


def _vote_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(votes=np.array([2, 0, 2, 1, 2]), n=3))
    yield Case(
        votes=np.array([2]),
        n=5,
        think="Here there is one vote. Every other candidate still needs its 0, and `n` says how many stood.",
    )
    yield Case(votes=rng.integers(0, 3, 5), n=3)
    yield Case(
        votes=rng.permutation(np.r_[rng.integers(1, 257, 60), 256, np.full(260, rng.integers(1, 257))]),
        n=257,
        think="Here there are 257 candidates, and one of them has over 255 votes.",
    )
    for winner in range(3):
        yield hard.vary(first, {"votes": np.full(5, winner)}, f"Here every vote is for candidate {winner}.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `votes` is an integer vector, and each vote names a candidate from 0 to n − 1. Return how often
        each candidate occurs, with shape (n,). A candidate may get no votes.
    """,
    hints=[
        "What is the tally before any vote is counted? What does one vote do to it?",
        "Each vote is an index into the tally, and the same index comes up many times.",
        "Start from `jnp.zeros(n, int)`, and use `.at[votes]` with the method that counts every repeat.",
    ],
    values=[
        Values(
            _vote_cases,
            _tally,
            static=["n"],
            think="Entry c of the result is the number of votes that equal c, for each c from 0 to n − 1.",
            mistakes=[
                Mistake(
                    lambda votes, n: np.minimum(_tally(votes, n), 1),
                    "A candidate with several votes got only one. Do you use `.set`? Its writes to one place "
                    "replace each other, even if each is the old count plus 1. Which method applies them "
                    "all?",
                ),
                Mistake(
                    lambda votes, n: np.zeros(n, int),
                    "Every count is still 0. `.at[...].add` returns a new array: do you keep it?",
                ),
            ],
        )
    ],
    techniques=[
        constant_size(
            "votes",
            lambda count: [ints(count)],
            call=lambda answer, votes: answer(votes, 5),
            think="`.at[]` accepts a whole array of indices.",
        )
    ],
)
