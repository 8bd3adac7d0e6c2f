from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, hard, require

from ..shared import Layer


def _sign_updates(rate: float, decay: float, gradients: Any, *, how: str = "") -> Any:
    def one(history: np.ndarray) -> np.ndarray:
        average, updates = np.zeros_like(history[0]), []
        for gradient in history:
            before = average * (how != "forget")
            average = decay * before + (1 - decay) * gradient
            updates.append(-rate * np.sign(before if how == "late" else average))
        return np.array(updates)

    return jax.tree.map(one, gradients)


def _feed_gradients(answer: Any, rate: Any, decay: Any, gradients: Any) -> Any:
    optimiser = answer(rate, decay)
    params = jax.tree.map(lambda history: jnp.full_like(history[0], 7), gradients)

    def step(state: Any, gradient: Any) -> Any:
        updates, state = optimiser.update(gradient, state, params)
        return state, updates

    return jax.lax.scan(step, optimiser.init(params), gradients)[1]


def _clear_gradients(rng: np.random.Generator, decay: float, *shape: int) -> np.ndarray:
    """A history of gradients whose running averages stay clear of 0, where rounding would decide the sign."""
    gradients, average = rng.normal(size=shape), np.zeros(shape[1:])
    for gradient in gradients:
        gradient[abs(decay * average + (1 - decay) * gradient) < 1e-3] += 1
        average = decay * average + (1 - decay) * gradient
    return gradients


def _sign_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(rate=0.5, decay=0.75, gradients=np.array([[8.0, -1.0], [-4.0, 0.0], [-4.0, 2.0]])))
    W, b, gain = (_clear_gradients(rng, 0.9, 257, *shape) for shape in [(2, 2), (3,), (1,)])
    yield Case(
        rate=0.01,
        decay=0.9,
        gradients={"layer": Layer(W, None), "rest": (b, gain[:, 0])},
        think="Here the parameters are a dict that holds a named tuple, None and a pair, and there are 257 "
        "steps. Each entry of each array has its own running average.",
    )
    yield hard.vary(
        first,
        {"gradients": np.array([[0.0, 4.0], [0.0, -3.0], [-2.0, 0.0]])},
        "Here m is exactly 0 at some steps. The sign of 0 is 0, so the update is then 0.",
    )
    tiny, huge = hard.scales(first, "gradients", power=0, factors=(2.0**-50, 2.0**30))
    yield hard.vary(tiny, {"decay": 0.0}, f"{tiny.think} Also, `decay` is 0, so m is the latest gradient.")
    yield huge


def _joins_a_chain(answer: Any, _: np.random.Generator) -> None:
    import optax

    chained, gradient = optax.chain(answer(0.5, 0.5), optax.scale(4.0)), jnp.array([3.0, -1.0])
    updates, _state = chained.update(gradient, chained.init(gradient), gradient)
    require(
        np.allclose(updates, [-2, 2]),
        f"With rate 0.5, the gradient [3, -1] and then `optax.scale(4.0)`, the first update was {updates}, "
        "expected [-2, 2].",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Write an optimiser of your own, as an `optax.GradientTransformation(init, update)`. It keeps a running
        average m for each parameter, which starts at 0. On each gradient g it first sets m = decay × m +
        (1 − decay) × g, and then gives the update −rate × sign(m), where sign(0) is 0. `decay` is at least 0,
        and below 1. The optimiser must work on any pytree of parameters. The check feeds it `gradients[0]`,
        `gradients[1]` and so on, in a `scan`, and stacks the updates.
    """,
    hints=[
        "What must be remembered from one step to the next, and what structure does it have?",
        "`init(params)` returns a tree of zeros. `update(gradients, state, params=None)` returns "
        "`(updates, new_state)`.",
        "Use one `jax.tree.map` over the state and the gradients for the new state, and another over the new "
        "state for the updates.",
    ],
    values=[
        Values(
            _sign_cases,
            _sign_updates,
            call=_feed_gradients,
            shown="sign_momentum(rate, decay)",
            static=["rate", "decay"],
            think="m starts at 0, and each gradient makes it decay × m + (1 − decay) × g. The update is then "
            "−rate × sign(m), and `update` returns `(updates, state)`, in that order.",
            mistakes=[
                Mistake(
                    lambda rate, decay, gradients: _sign_updates(-rate, decay, gradients),
                    "The updates point uphill. `apply_updates` adds them, so they must carry the minus sign.",
                ),
                Mistake(
                    lambda *args: _sign_updates(*args, how="forget"),
                    "Each update follows the latest gradient alone. Is the new average returned as the "
                    "state?",
                ),
                Mistake(
                    lambda *args: _sign_updates(*args, how="late"),
                    "The updates are one step late. Do you take the sign of the old average?",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "'(tuple|list|dict|function|NoneType)' object has no attribute 'init'"
        ): "Return `optax.GradientTransformation(init, update)`.",
        Raised.matching(r"update\w*\(\) takes 2 positional arguments but 3 were given"): "Optax calls "
        "`update(gradients, state, params)`. Accept `params=None`, even if you do not use it.",
        Raised.where(lambda failure: "'rest'" in failure.inputs and "'dict'" in str(failure.error)): "The "
        "parameters can be any pytree, and here they are a dict. Use `jax.tree.map` to reach their arrays.",
    },
    techniques=[Technique("It works inside `optax.chain`.", _joins_a_chain)],
)
