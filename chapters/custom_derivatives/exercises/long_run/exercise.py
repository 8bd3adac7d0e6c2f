from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import (
    Arg,
    Case,
    Exercise,
    Technique,
    Values,
    constant_size,
    floats,
    hard,
    no_large_intermediate,
    require,
)
from jaxbook.programs import measure_jaxpr


def _swirl(state: Any, x: Any) -> Any:
    return state + 0.2 * jnp.sin(jnp.roll(state, 1) + x)


def _long_cases(rng: np.random.Generator) -> Iterator[Case]:
    step = Arg(_swirl, None, "lambda state, x: state + 0.2 * jnp.sin(jnp.roll(state, 1) + x)")
    yield (
        first := Case(step=step, start=np.array([0.0, 1.0]), xs=np.arange(8.0), weights=np.array([1.0, -2.0]))
    )
    yield Case(
        step=step,
        start=rng.normal(size=3),
        xs=rng.uniform(-np.pi, np.pi, 125),
        weights=rng.uniform(-1, 1, 3),
        think="Here there are 125 steps, and each counts once, in order. If you take a cube root, note that "
        "`125 ** (1 / 3)` is just under 5, so it needs `round`.",
    )
    far = {"start": np.array([1200.5, -1100.25]), "xs": np.array([3.0, 0, 0, 1500, -2, -2, -1300, 0])}
    yield hard.vary(first, far, "Here some numbers are large, and some steps have an x of 0.", slack=2e-3)
    yield Case(
        step=step,
        start=np.array([0.5]),
        xs=np.array([1.5]),
        weights=np.array([-2.0]),
        think="Here there is one step, since 1 is a cube too, and the state has one entry.",
    )


def _swirl_and_gradients(start: np.ndarray, xs: np.ndarray, weights: np.ndarray) -> Any:
    state, slopes = start, []
    for x in xs:
        slopes.append(0.2 * np.cos(np.roll(state, 1) + x))
        state = state + 0.2 * np.sin(np.roll(state, 1) + x)
    by_xs = []
    for slope in reversed(slopes):
        by_xs.append(weights @ slope)
        weights = weights + np.roll(weights * slope, -1)
    gradients = {"cotangent of start": weights, "cotangent of xs": np.array(by_xs[::-1])}
    return {"state": state, **gradients, "state without vjp": state}


def _state_and_gradients(answer: Any, step: Any, start: Any, xs: Any, weights: Any) -> Any:
    state, backward = jax.vjp(lambda start, xs: answer(step, start, xs), start, xs)
    by_start, by_xs = backward(weights)
    return {"state": state, "cotangent of start": by_start, "cotangent of xs": by_xs}


def _with_and_without_vjp(answer: Any, step: Any, start: Any, xs: Any, weights: Any) -> Any:
    return _state_and_gradients(answer, step, start, xs, weights) | {
        "state without vjp": answer(step, start, xs)
    }


def _swirl_gradients(answer: Any, start: Any, xs: Any) -> Any:
    return _state_and_gradients(answer, _swirl, start, xs, jnp.ones_like(start))


def _long_input() -> list[Any]:
    return [floats(1000), floats(27_000)]


def _recomputes_little(answer: Any, _: np.random.Generator) -> None:
    steps = measure_jaxpr(lambda start, xs: _swirl_gradients(answer, start, xs), *_long_input()).loop_steps
    counted = "an unknown number of" if steps is None else f"{steps:,}"
    require(
        steps is not None and steps <= 270_000,
        f"The memory is small enough, but the gradient takes {counted} steps, and 270,000 are allowed. "
        "Does a loop have a length that is traced, or does it recompute a state from far back?",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Start from the vector `start`, apply `state = step(state, x)` for each x in `xs`, of shape (n,), and
        return the last state. n is a perfect cube. Reverse mode must work with respect to `start` and `xs`,
        and is held to a budget when n = 27,000 and the state has 1,000 entries: no array in the gradient's
        program may be as large as 100 states. One level of checkpointed chunks is not enough. Work out why.
    """,
    hints=[
        "With chunks of k steps, one array holds n / k states and another holds k. Can both be under 100?",
        "A chunk is a loop too, so it can have checkpointed chunks of its own. 27,000 is 30 × 30 × 30.",
        "Reshape `xs` to (k, k, k), where `k = round(len(xs) ** (1 / 3))`. Nest three `scan`s, and put "
        "`jax.checkpoint` around the bodies of the outer two.",
    ],
    values=[
        Values(
            _long_cases,
            lambda step, start, xs, weights: _swirl_and_gradients(start, xs, weights),
            call=_with_and_without_vjp,
            shown="jax.vjp of long_run(step, start, xs)",
            rtol=1e-3,
            atol=1e-4,
            think="`weights` is the cotangent of the last state. The results should be those of one plain "
            "loop over `xs`, in order.",
        )
    ],
    techniques=[
        constant_size(
            "steps",
            lambda k: [floats(3), floats(min(k, 30) ** 3)],
            call=lambda answer, start, xs: answer(lambda state, x: jax.lax.add(state, x), start, xs),
            think="Is one of the loops a Python loop, or unrolled? Each level can be a `scan`.",
        ),
        no_large_intermediate(
            "an array of 100,000 entries or more in that gradient",
            _long_input,
            elements=100_000,
            call=_swirl_gradients,
            think="Each loop saves a state for each of its steps, and for those of a loop inside it that is "
            "not under `jax.checkpoint`. Keep every loop short, and checkpoint each inner one.",
        ),
        Technique(
            "That gradient's loops take a fixed number of steps, at most 270,000 in all.", _recomputes_little
        ),
    ],
)
