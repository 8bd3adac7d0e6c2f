from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Values, floats, hard, no_loop

from ..shared import ByHand, Formula


def _half_square(params: Any, example: Any) -> Any:
    return ((params - example) ** 2).sum() / 2


def _clip(gradient: np.ndarray, limit: float) -> np.ndarray:
    length = np.linalg.norm(gradient)
    return gradient * limit / length if length > limit else gradient


def _gradients(loss: ByHand, params: np.ndarray, examples: np.ndarray) -> np.ndarray:
    return np.array([loss.first(params, example) for example in examples])


def _after_gradients(combine: Formula) -> Formula:
    return lambda loss, params, examples, limit: combine(_gradients(loss, params, examples), limit)


def _clipping_cases(rng: np.random.Generator) -> Iterator[Case]:
    by_hand = ByHand(_half_square, lambda params, example: params - example)
    loss = Arg(_half_square, by_hand, "(params, example) ↦ sum((params - example)**2) / 2")
    examples = np.array([[-1.0, 0.0], [0.0, -2.0], [-30.0, -40.0]])
    yield (first := Case(loss=loss, params=np.zeros(2), examples=examples, limit=5.0))
    yield Case(
        loss=loss,
        params=np.ones(2),
        examples=np.array([[1.0, 1.0], [4.0, 5.0], [0.0, 1.0]]),
        limit=2.0,
        think="Here the first example's gradient is zero. It must stay zero, and it counts in the mean. Its "
        "length is 0 too, and 0 / 0 is NaN.",
    )
    loss = Arg(
        lambda params, example: (example[1:] @ params - example[0]) ** 2,
        ByHand(
            lambda params, example: (example[1:] @ params - example[0]) ** 2,
            lambda params, example: 2 * (example[1:] @ params - example[0]) * example[1:],
        ),
        "(params, example) ↦ (example[1:] @ params - example[0])**2",
    )
    yield Case(
        loss=loss,
        params=np.array([1.0]),
        examples=np.array([[3.0, 2.0]]),
        limit=1.5,
        think="Here there is one example, and one parameter.",
    )
    yield Case(loss=loss, params=rng.normal(size=3), examples=rng.normal(size=(257, 4)), limit=1.5)
    on_the_limit = hard.vary(
        first,
        {"params": np.array([1.0, -0.5]), "examples": np.array([[4.0, 3.5], [0.5, 0.0], [-5.0, 7.5]])},
        "Here the length of the first example's gradient is exactly `limit`, so it stays as it is.",
    )
    yield on_the_limit
    yield hard.vary(first, {"limit": 100.0}, "Here no gradient is longer than `limit`.")
    yield hard.vary(first, {"limit": 0.25}, "Here every gradient is longer than `limit`.")
    yield from hard.scales(first, "limit", power=1, factors=[2.0**-30])
    yield from hard.scales(on_the_limit, "params", "examples", "limit", power=1, factors=(2.0**-30, 2.0**20))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Stop one bad example from taking over. `loss(params, example)` is the scalar loss for one row of
        `examples`, and `params` is a vector. Take each example's gradient in `params`. Shrink any whose
        Euclidean length exceeds `limit` > 0 to that length, keeping its direction. Return their mean, with
        the shape of `params`. A gradient may be zero.
    """,
    hints=[
        "What would you write for one example? Which arguments do all the examples share?",
        "For one gradient of length `length`, the factor is `limit / jnp.maximum(length, limit)`.",
        "Write `clipped(example)` with `jax.grad(loss)(params, example)`, `vmap` it, and average axis 0.",
    ],
    values=[
        Values(
            _clipping_cases,
            _after_gradients(lambda rows, limit: np.mean([_clip(row, limit) for row in rows], axis=0)),
            think="The result is the mean, over the examples, of each one's gradient in `params`. A gradient "
            "that is longer than `limit` is first scaled to that length.",
            mistakes=[
                Mistake(
                    _after_gradients(lambda rows, limit: _clip(rows.mean(axis=0), limit)),
                    "That is the mean gradient, clipped afterwards. By then a large example has set its "
                    "direction, so clip each gradient first.",
                ),
                Mistake(
                    _after_gradients(lambda rows, limit: rows.clip(-limit, limit).mean(axis=0)),
                    "That is the result of clipping each entry, which changes a gradient's direction. Scale "
                    "the whole vector by one factor.",
                ),
                Mistake(
                    _after_gradients(
                        lambda rows, limit: np.mean([limit * r / np.linalg.norm(r) for r in rows], axis=0)
                    ),
                    "That is the result when the short gradients are stretched to `limit` too. Leave those "
                    "within the limit as they are.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop(
            "examples",
            lambda b: [floats(3), floats(b, 3), floats()],
            call=lambda answer, *args: answer(_half_square, *args),
            think="`vmap` of `grad` gives all the gradients at once.",
        )
    ],
)
