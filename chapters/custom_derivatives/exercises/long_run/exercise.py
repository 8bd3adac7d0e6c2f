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
    no_large_intermediate,
    require,
)
from jaxbook.programs import measure_jaxpr


def _swirl(state: Any, x: Any) -> Any:
    return state + 0.2 * jnp.sin(jnp.roll(state, 1) + x)


def _long_cases(rng: np.random.Generator) -> Iterator[Case]:
    step = Arg(_swirl, None, "lambda state, x: state + 0.2 * jnp.sin(jnp.roll(state, 1) + x)")
    yield Case(step=step, start=np.array([0.0, 1.0]), xs=np.arange(8.0))
    yield Case(
        step=step,
        start=rng.normal(size=3),
        xs=rng.uniform(-np.pi, np.pi, 64),
        think="Take every step once, in order. Beware that `64 ** (1 / 3)` is just under 4: use `round`.",
    )


def _swirl_and_gradients(start: np.ndarray, xs: np.ndarray) -> Any:
    state, slopes = start, []
    for x in xs:
        slopes.append(0.2 * np.cos(np.roll(state, 1) + x))
        state = state + 0.2 * np.sin(np.roll(state, 1) + x)
    weights, by_xs = np.ones_like(state), []
    for slope in reversed(slopes):
        by_xs.append(weights @ slope)
        weights = weights + np.roll(weights * slope, -1)
    return {"state": state, "d sum / d start": weights, "d sum / d xs": np.array(by_xs[::-1])}


def _state_and_gradients(answer: Any, step: Any, start: Any, xs: Any) -> Any:
    state, backward = jax.vjp(lambda start, xs: answer(step, start, xs), start, xs)
    by_start, by_xs = backward(jnp.ones_like(state))
    return {"state": state, "d sum / d start": by_start, "d sum / d xs": by_xs}


def _swirl_gradients(answer: Any, start: Any, xs: Any) -> Any:
    return _state_and_gradients(answer, _swirl, start, xs)


def _long_input() -> list[Any]:
    return [floats(1000), floats(27_000)]


def _recomputes_little(answer: Any, _: np.random.Generator) -> None:
    steps = measure_jaxpr(lambda start, xs: _swirl_gradients(answer, start, xs), *_long_input()).loop_steps
    counted = "an unknown number of" if steps is None else f"{steps:,}"
    require(
        steps is not None and steps <= 270_000,
        f"The memory is small enough, but the gradient takes {counted} steps, and 270,000 are allowed. "
        "Recompute each stretch from a state that was saved near it.",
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
            lambda step, start, xs: _swirl_and_gradients(start, xs),
            call=_state_and_gradients,
            shown="jax.vjp of long_run(step, start, xs)",
            rtol=1e-3,
            atol=1e-4,
            think="The state and its gradients should be those of one plain loop over `xs`, in order.",
        )
    ],
    techniques=[
        constant_size(
            "steps",
            lambda k: [floats(3), floats(min(k, 30) ** 3)],
            call=lambda answer, start, xs: answer(lambda state, x: jax.lax.add(state, x), start, xs),
            think="Use `scan` at every level.",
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
