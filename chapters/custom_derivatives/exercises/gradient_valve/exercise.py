from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values


def _valve_cases(rng: np.random.Generator) -> Iterator[Case]:
    tree = {"a": np.array([7.0, 8.0]), "b": np.array(9.0)}
    yield Case(tree=tree, limit=2.5, weights={"a": np.array([3.0, 0.0]), "b": np.array(-4.0)})
    yield Case(
        tree=tree,
        limit=10.0,
        weights={"a": np.array([3.0, 0.0]), "b": np.array(-4.0)},
        think="These weights are within the limit, so they should pass unchanged.",
    )
    yield Case(
        tree=np.ones(2),
        limit=1.0,
        weights=np.zeros(2),
        think="These weights are zero, and 0 / 0 is NaN. Divide by the larger of the norm and the limit.",
    )
    nested, weights = ({"w": rng.normal(size=(2, 3)), "more": {"b": rng.normal(size=4)}} for _ in range(2))
    yield Case(tree=nested, limit=rng.uniform(0.2, 0.8), weights=weights)


def _through_valve(answer: Any, tree: Any, limit: Any, weights: Any) -> Any:
    value, backward = jax.vjp(answer, tree, limit)
    for_tree, for_limit = backward(weights)
    return {"value": value, "cotangent of tree": for_tree, "cotangent of limit": for_limit}


def _valve_result(tree: Any, weights: Any, change: Callable[[Any], Any]) -> Any:
    return {"value": tree, "cotangent of tree": jax.tree.map(change, weights), "cotangent of limit": 0.0}


def _shrinkage(tree: Any, limit: float) -> float:
    norm = np.sqrt(sum(np.sum(leaf**2) for leaf in jax.tree.leaves(tree)))
    return limit / norm if norm > limit else 1.0


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        In a long simulation, the backward pass can grow until it overflows. Write a valve to put between
        the steps. It returns `tree`, a pytree of float arrays, unchanged. In reverse mode, if the cotangent's
        Euclidean norm over all its leaves is above `limit`, it scales the whole cotangent down to that
        norm. Otherwise it passes it on as it is, even if it is zero. `limit` is a positive number that may
        be traced, and the derivative with respect to it is 0.
    """,
    hints=[
        "Is this rule linear in the cotangent? Which of the two decorators does that leave?",
        "The forward rule returns `tree` and the residuals. The backward rule needs only `limit`, and it "
        "returns a tuple with an entry for each of the two arguments.",
        "Multiply each leaf by `limit / jnp.maximum(norm, limit)`, and return `(scaled, None)`.",
    ],
    values=[
        Values(
            _valve_cases,
            lambda tree, limit, weights: _valve_result(
                tree, weights, lambda w: w * _shrinkage(weights, limit)
            ),
            call=_through_valve,
            shown="jax.vjp(gradient_valve, tree, limit)",
            think="`weights` is the cotangent that arrives. Scale all its leaves by min(1, limit / norm).",
            mistakes=[
                Mistake(
                    lambda tree, limit, weights: _valve_result(tree, weights, lambda w: w),
                    "The cotangent came through unchanged. Is your rule attached with `defvjp`?",
                ),
                Mistake(
                    lambda tree, limit, weights: _valve_result(
                        tree, weights, lambda w: w.clip(-limit, limit)
                    ),
                    "You limited each entry or each leaf by itself, which turns the gradient. "
                    "Find one norm for the whole tree.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "same container"
        ): "The backward rule returns a tuple, with an entry for `tree` and one for `limit`. "
        "None stands for zero.",
        Raised.matching(
            "nondiff_argnums|UnexpectedTracerError"
        ): "`limit` is traced, so make it an ordinary argument, and "
        "hand it to the backward rule as a residual.",
        Raised.matching(
            "Transpose rule"
        ): "This rule is not linear, so JAX cannot reverse it. Write it with `custom_vjp`.",
    },
)
