from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Values,
    constant_size,
    floats,
    hard,
    no_large_intermediate,
)

from ..shared import BELL, CHAIN, chain


def _diagonal_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(f=CHAIN, x=np.array([1.0, 2.0, 3.0])))
    yield Case(f=BELL, x=rng.uniform(-1, 1, 1))
    yield Case(f=BELL, x=rng.uniform(-0.15, 0.15, 263))  # A prime, and longer than most chunks.
    # Outside `jit`, each case compiles the answer's loop again, so these few do the work of several.
    yield hard.vary(
        first, {"x": np.array([0.0, -2.0, -2.0])}, "Here `x` has ties, negative entries and a zero."
    )
    yield hard.vary(first, {"x": np.zeros(3)}, "Here `x` is 0 throughout, and so is the gradient.")
    yield from hard.scales(first, "x", power=1, factors=[2.0**20])


def _on_chain(answer: Any, x: Any) -> Any:
    return answer(chain, x)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        The Hessian's diagonal says how sharply `f` curves along each coordinate by itself. Return it, with
        shape (n,), for a scalar function `f` at the vector `x`. It must fit in memory when n = 20,000. You
        will need a tool from the end of chapter 3.
    """,
    hints=[
        "Which vector must you multiply the Hessian by, to get a result that contains entry [i, i]?",
        "Write `entry(i)`, which makes that one vector, takes the product and keeps one number. `vmap` "
        "would hold all n products at once, and `jnp.eye(n)` is already too large.",
        "The vector is `jnp.zeros_like(x).at[i].set(1)`. Finish with `jax.lax.map(entry, jnp.arange(n))`.",
    ],
    values=[
        Values(
            _diagonal_cases,
            lambda f, x: np.diag(f.second(x)),
            think="Entry i is the second derivative of `f` when only `x[i]` moves.",
            mistakes=[
                Mistake(
                    lambda f, x: f.second(x).sum(axis=1),
                    "These are the sums of the Hessian's rows, which is what a vector of ones gives. They "
                    "equal the diagonal only if no two coordinates interact.",
                )
            ],
        )
    ],
    techniques=[
        constant_size(
            "coordinates",
            lambda n: [floats(n)],
            call=_on_chain,
            think="`jax.lax.map` loops without copying the program for each step.",
        ),
        no_large_intermediate(
            "an n × n array",
            lambda: [floats(20_000)],
            elements=20_000**2,
            call=_on_chain,
            think="Make each direction only when you need it, and keep one number from each product.",
        ),
    ],
)
