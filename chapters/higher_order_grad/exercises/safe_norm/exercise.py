from collections.abc import Iterator

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, NotFinite, Values, WrongValues, hard


def _norm_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(x=np.array([0.0, -3.0, -4.0])))
    yield Case(
        x=np.array([6e-16, 8e-16, 0.0]),
        think="This vector is tiny, and its norm must be as accurate as any other. A small constant or a "
        "floor would swamp it, so only the origin can be treated specially.",
    )
    yield Case(x=np.zeros(3), think="The norm of the origin is exactly 0. Even a tiny number will not do.")
    yield Case(x=rng.normal(size=3))
    yield Case(x=-rng.uniform(1, 9, 1))
    yield hard.vary(first, {"x": np.full(3, 0.5)}, "Here all the entries of `x` are equal.")
    yield from hard.scales(first, "x", power=1, factors=[2.0**47])


def _norm_gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(x=-rng.uniform(1, 9, 2).round(1)))
    yield Case(x=np.zeros(2), think="At the origin the gradient must be exactly 0.")
    for x in ([0.0, 1.1e-15], [-1.1e-15, 0.0], [7.1e-16, -7.1e-16]):
        yield Case(x=np.array(x))
    yield Case(
        x=np.resize([6.3e-17, -6.3e-17], 258),
        think="Every entry here is far below 1e-15, but there are so many that the norm is above it.",
    )
    yield hard.vary(first, {"x": np.array([3.0, 4e-9])}, "Here one entry is tiny, and so is its derivative.")
    yield from hard.ties(first, "x")
    yield from hard.scales(first, "x", power=0, factors=[2.0**46])


def _weighted_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(x=rng.uniform(1, 9, 2).round(1), weight=-3.0))
    yield hard.vary(first, {"x": np.zeros(2)}, "At the origin the gradient must be exactly 0.")


def _direction(x: np.ndarray) -> np.ndarray:
    return x / np.linalg.norm(x) if x.any() else x


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Return the Euclidean norm of the vector `x`, so that `jax.grad(safe_norm)` is x / ‖x‖ everywhere
        but the origin, and 0 there. Both must be right for norms from 1e-15 to 1e15, and the norm of the
        origin is exactly 0. The starter has the right values, but not the right gradient.
    """,
    hints=[
        "Which operation has an infinite derivative, and for which input?",
        "Give that operation a harmless input at the origin, such as 1. Then its result is wrong there.",
        "With `zero = squared == 0`, take the root of `jnp.where(zero, 1, squared)`, and use a second "
        "`where` to return 0 in its place.",
    ],
    values=[
        Values(
            _norm_cases,
            np.linalg.norm,
            rtol=1e-5,
            atol=0,
            think="The norm is the root of the sum of the squares of the entries.",
            mistakes=[
                Mistake(
                    lambda x: np.linalg.norm(x) if x.any() else 1.0,
                    "The result is 1 at the origin, and right elsewhere. Has a stand-in for zero reached the "
                    "result? A second `where` can put 0 back.",
                ),
            ],
        ),
        Values(
            _norm_gradient_cases,
            _direction,
            call=lambda answer, x: jax.grad(answer)(x),
            shown="jax.grad(safe_norm)(x)",
            rtol=1e-5,
            atol=0,
            think="Away from the origin the gradient is x / ‖x‖, however small `x` is, and even if some of "
            "its entries are 0 or they add up to 0.",
        ),
        Values(
            _weighted_cases,
            lambda x, weight: weight * _direction(x),
            call=lambda answer, x, weight: jax.grad(lambda x: weight * answer(x))(x),
            shown="jax.grad(lambda x: weight * safe_norm(x))(x)",
            rule="The gradient is also right when the norm is part of a larger function.",
            rtol=1e-5,
            atol=0,
            think="By the chain rule, this gradient is `weight` times that of the norm.",
        ),
    ],
    advice={
        WrongValues.where(lambda failure: not np.any(failure.actual)): "That is the result for the origin, "
        "but this vector is not the origin. Is it treated as the origin? Only a vector whose every entry is "
        "exactly 0 should be. Others may be negative, hold some zeros, add up to 0, or lie below a "
        "threshold.",
        NotFinite.where(lambda failure: failure.expected.ndim and not failure.expected.any()): "At the "
        "origin the gradient must be 0. The derivative of a root at 0 is infinite. A single `where` around "
        "the result only multiplies that by 0, and 0 × ∞ is NaN. Does a root or a division get a 0 here?",
    },
)
