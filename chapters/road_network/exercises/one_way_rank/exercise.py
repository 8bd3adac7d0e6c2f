from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Values,
    constant_size,
    floats,
    hard,
    ints,
    no_large_intermediate,
)

from ..shared import DENSE


def _one_way_rank(
    edges: np.ndarray, start: np.ndarray, damping: float, steps: int, *, dead_end: str = "jump"
) -> np.ndarray:
    n = len(start)
    walk = np.zeros((n, n))
    for here in range(n):
        exits = edges[edges[:, 0] == here, 1]
        for there in exits:
            walk[here, there] += 1 / len(exits)
        if not len(exits):
            walk[here] = {"jump": 1 / n, "vanish": 0, "stay": np.arange(n) == here}[dead_end]
    x = start
    for _ in range(steps):
        x = damping * x @ walk + (1 - damping) / n
    return x


def _rank_cases(rng: np.random.Generator) -> Iterator[Case]:
    start = np.array([0.5, 0.25, 0.125, 0.125])
    edges = np.array([[0, 1], [0, 2], [1, 2], [2, 3], [3, 0]])
    yield (first := Case(edges=edges, start=start, damping=0.75, steps=1))
    yield Case(
        edges=np.array([[0, 1], [0, 2], [1, 2], [2, 3], [0, 1]]),
        start=start,
        damping=0.75,
        steps=1,
        think="Junction 3 is a dead end, so all its drivers jump. And two of the three roads from junction "
        "0 lead to junction 1.",
    )
    # One junction has more roads out than a byte can count.
    tails = rng.permutation(np.append(np.full(257, 4), rng.integers(0, 6, 14)))
    edges = np.stack([tails, rng.integers(0, 9, len(tails))], axis=1)
    yield Case(edges=edges, start=rng.dirichlet(np.ones(9)), damping=rng.uniform(0.7, 0.9), steps=3)
    yield hard.vary(
        first,
        {
            "edges": np.array([[3, 3], [1, 0], [3, 1], [1, 3], [1, 0]]),
            "start": np.array([0, 0.25, 0.125, 0.625]),
        },
        "Junctions 0 and 2 are dead ends, no road leads to junction 2, and one road leads from junction 3 "
        "back to itself. That is a road out like any other.",
    )
    yield hard.vary(first, {"damping": 0.0}, "With a `damping` of 0, every driver jumps.")
    yield hard.vary(
        first,
        {"edges": np.array([[2, 3], [0, 1], [3, 0], [1, 2], [0, 1]]), "damping": 1.0, "steps": 303},
        "Here no driver jumps, and the roads form a ring. The shares never settle, so every step counts.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Make every road one-way: row k of `edges`, of shape (m, 2), leads from its first junction to its
        second. `start`, of shape (n,), is the share of the drivers at each junction, and sums to 1. At each
        step a driver, with probability `damping`, takes one of the roads out, each as likely as the next.
        Otherwise they jump to any of the n junctions, each as likely as the next. At a *dead end*, with no
        road out, they always jump. Return the shares after exactly `steps` steps, which is at least 1.
        Roads may be repeated.
    """,
    hints=[
        "What share of the drivers takes road k in one step? What share takes no road at all?",
        "Count each junction's exits with a scatter-add. Road k carries `damping * x[tail] / exits[tail]` to "
        "its head, and no road asks about a dead end, so nothing is divided by 0.",
        "Scatter-add what the roads carry into `driven`. Everyone else jumps, so the new x is "
        "`driven + (1 - driven.sum()) / n`. Put that in a `fori_loop`.",
    ],
    values=[
        Values(
            _rank_cases,
            _one_way_rank,
            static=["steps"],
            think="Divide each junction's drivers among the roads that *leave* it. The shares sum to 1.",
            mistakes=[
                Mistake(
                    partial(_one_way_rank, dead_end="vanish"),
                    "Your shares sum to less than 1: drivers vanish at a dead end. They should jump.",
                ),
                Mistake(
                    partial(_one_way_rank, dead_end="stay"),
                    "These are the shares if drivers wait at a dead end. They should jump.",
                ),
                Mistake(
                    lambda edges, start, damping, steps: _one_way_rank(edges[:, ::-1], start, damping, steps),
                    "These are the shares if every road runs the wrong way. Road k leads from `edges[k, 0]` "
                    "to `edges[k, 1]`.",
                ),
                Mistake(
                    lambda edges, *rest: _one_way_rank(np.unique(edges, axis=0), *rest),
                    "These are the shares if a repeated road counts only once. Every row of `edges` is a "
                    "road.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size(
            "steps",
            lambda steps: [ints(5, 2), floats(4), floats(), floats(steps)],
            call=lambda answer, edges, start, damping, count: answer(edges, start, damping, len(count)),
            think="Use `scan` or `fori_loop`.",
        ),
        no_large_intermediate(
            DENSE,
            lambda: [ints(3000, 2), floats(2000), floats()],
            elements=1_000_000,
            call=lambda answer, *args: answer(*args, 3),
            think="A jump can go anywhere, so its matrix is dense. But it adds the same number everywhere.",
        ),
    ],
)
