from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard

from ..shared import Layer


def _valve_cases(rng: np.random.Generator) -> Iterator[Case]:
    tree = {"a": np.array([7.0, 8.0]), "b": np.array(9.0)}
    yield (first := Case(tree=tree, limit=2.5, weights={"a": np.array([3.0, 0.0]), "b": np.array(-4.0)}))
    within = "Here the norm of the weights is within the limit, so they pass unchanged."
    yield hard.vary(first, {"limit": 10.0}, within)
    yield Case(
        tree=np.array([-1.5, 0.5]),
        limit=1.0,
        weights=np.array([3.0, -4.0]),
        think="Here the pytree is one array.",
    )
    nested, weights = (
        {
            "layer": Layer(rng.normal(size=(2, 3)), None),
            "more": [(rng.normal(size=257), rng.normal(size=1)), ()],
        }
        for _ in range(2)
    )
    yield Case(
        tree=nested,
        limit=rng.uniform(2, 8),
        weights=weights,
        think="Here the pytree holds a named tuple, a matrix, None, a pair and an empty tuple. The cotangent "
        "has the same structure, and one norm covers all its leaves.",
    )
    yield hard.vary(
        first,
        {"weights": {"a": np.zeros(2), "b": np.array(0.0)}},
        "Here the weights are zero, and so is their norm. They pass unchanged, but 0 / 0 is NaN.",
    )
    yield hard.vary(first, {"limit": 5.0}, "Here the norm of the weights equals the limit.")
    yield hard.vary(
        first, {"limit": 4.5}, "Here each leaf is within the limit, but the whole cotangent is not."
    )
    yield from hard.scales(first, "tree", "limit", "weights", power=1, factors=(2.0**-30, 2.0**20))
    yield from hard.scales(first, "weights", power=0, factors=[2.0**40])
    yield from hard.scales(first, "weights", power=1, factors=[2.0**-40])
    yield from hard.scales(first, "limit", power=1, factors=[2.0**-30])
    yield from hard.zeros(first, "tree")


def _through_valve(answer: Any, tree: Any, limit: Any, weights: Any) -> Any:
    value, backward = jax.vjp(answer, tree, limit)
    for_tree, for_limit = backward(weights)
    return {
        "value": value,
        "cotangent of tree": for_tree,
        "cotangent of limit": for_limit,
        "value without vjp": answer(tree, limit),
    }


def _valve_result(tree: Any, weights: Any, change: Callable[[Any], Any]) -> Any:
    changed = jax.tree.map(change, weights)
    return {"value": tree, "cotangent of tree": changed, "cotangent of limit": 0.0, "value without vjp": tree}


def _norm(tree: Any) -> float:
    return np.sqrt(sum(np.sum(leaf**2) for leaf in jax.tree.leaves(tree)))


def _shrinkage(tree: Any, limit: float) -> float:
    return limit / _norm(tree) if _norm(tree) > limit else 1.0


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        In a long simulation, the backward pass can grow until it overflows. Write a valve to put between the
        steps. It returns `tree`, a pytree of float arrays, unchanged. In reverse mode, if the cotangent's
        Euclidean norm over all its leaves is above `limit`, it scales the whole cotangent down to that norm.
        Otherwise it passes it on as it is, even if it is zero. `limit` is a positive number that may be
        traced, and the derivative with respect to it is 0. You may assume that no sum of squares overflows.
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
            think="`tree` passes unchanged. `weights` is the cotangent that arrives, and all its leaves go "
            "back multiplied by min(1, limit / norm). The cotangent of `limit` is 0.",
            mistakes=[
                Mistake(
                    lambda tree, limit, weights: _valve_result(tree, weights, lambda w: w),
                    "The cotangent came through unchanged. Does the function have a backward rule, attached "
                    "with `defvjp`?",
                ),
                Mistake(
                    lambda tree, limit, weights: _valve_result(
                        tree, weights, lambda w: w.clip(-limit, limit)
                    ),
                    "Each entry is limited by itself, which changes the gradient's direction. Find one norm "
                    "for the whole tree.",
                ),
                Mistake(
                    lambda tree, limit, weights: _valve_result(
                        tree, weights, lambda w: w * _shrinkage(w, limit)
                    ),
                    "Each leaf is limited by itself, which changes the gradient's direction. Find one norm "
                    "for the whole tree.",
                ),
                Mistake(
                    lambda tree, limit, weights: _valve_result(
                        tree, weights, lambda w: w * limit / _norm(weights)
                    ),
                    "The cotangent is scaled up to the limit too. One that is within the limit must pass "
                    "unchanged.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("same container"): (
            "The backward rule returns a tuple, with an entry for `tree` and one for `limit`. The first has "
            "the structure of `tree`, and None stands for zero."
        ),
        Raised.matching("nondiff_argnums|UnexpectedTracerError"): (
            "Is `limit` in `nondiff_argnums`, or does a rule use it from outside? It may be traced, so make "
            "it an ordinary argument, and hand it to the backward rule as a residual."
        ),
        Raised.matching("Transpose rule"): (
            "JAX can reverse a forward rule only if it is linear in the tangent. The valve is not linear, so "
            "write it with `custom_vjp`."
        ),
    },
)
