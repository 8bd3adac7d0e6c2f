from collections.abc import Callable, Iterator

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Values, floats, no_loop


def _slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(f=Arg(lambda x: x**2, lambda x: 2 * x, "lambda x: x**2"), xs=np.array([1.0, 3.0, -4.0]))
    yield Case(f=Arg(jnp.tanh, lambda x: 1 / np.cosh(x) ** 2, "jnp.tanh"), xs=rng.normal(size=1))
    yield Case(
        f=Arg(
            lambda x: jnp.hypot(*jnp.array([x, 2.0])),
            lambda x: x / np.hypot(x, 2),
            "lambda x: jnp.hypot(*jnp.array([x, 2.0]))",
        ),
        xs=rng.normal(size=6),
    )
    yield Case(
        f=Arg(lambda x: jnp.sin(2.0**20 * x), lambda x: 2.0**20 * np.cos(2.0**20 * x), "x ↦ sin(2²⁰ x)"),
        xs=np.array([0.0, 1.0]),
        think="This function wiggles too quickly for nudging to measure. `jax.grad` takes no step.",
    )


def _slopes(derivative: Callable[[float], float], xs: np.ndarray) -> np.ndarray:
    return np.array([derivative(x) for x in xs])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `f` takes one number and returns one number; it may not work on an array. Return its
        derivative at each of `xs`, of shape (n,).
    """,
    hints=[
        "How would you get the slope at one point?",
        "`jax.grad(f)` is a function of one number. Which transformation makes it a function of many?",
        "Return `jax.vmap(jax.grad(f))(xs)`.",
    ],
    values=[
        Values(
            _slope_cases,
            _slopes,
            static=["f"],
            rule="It uses `grad`, or another exact method, and does not nudge the input.",
            think="Entry i is the slope of `f` at `xs[i]`. `jax.grad(f)` gives it exactly.",
        )
    ],
    techniques=[no_loop("points", lambda n: [floats(n)], call=lambda answer, xs: answer(jnp.sin, xs))],
)
