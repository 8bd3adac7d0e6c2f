from collections.abc import Callable, Iterator

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Values, floats, hard, no_loop


def _sine(frequency: float, text: str) -> Arg:
    """All of these share their code, so only a value that they close over tells them apart."""
    return Arg(lambda x: jnp.sin(frequency * x), lambda x: frequency * np.cos(frequency * x), text)


def _slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    square = Arg(lambda x: x**2, lambda x: 2 * x, "lambda x: x**2")
    yield (first := Case(f=square, xs=np.array([1.0, 3.0, -4.0])))
    yield Case(f=_sine(2.0, "lambda x: jnp.sin(2 * x)"), xs=rng.normal(size=1))
    yield Case(
        f=Arg(
            lambda x: jnp.hypot(*jnp.array([x, 2.0])),
            lambda x: x / np.hypot(x, 2),
            "lambda x: jnp.hypot(*jnp.array([x, 2.0]))",
        ),
        xs=rng.normal(size=257),
    )
    yield Case(
        f=_sine(2.0**20, "lambda x: jnp.sin(2**20 * x)"),
        xs=np.array([0.0, 1.0]),
        think="This function changes very quickly, and its derivative is about a million. The task asks for "
        "the exact derivative, which two nearby values of `f` cannot give here.",
    )
    yield Case(
        f=Arg(lambda x: jnp.array([x, x]).prod(), lambda x: 2 * x, "lambda x: jnp.array([x, x]).prod()"),
        xs=first.args["xs"],
        think="Given a whole array, this function raises no error, and mixes the points up.",
    )
    yield Case(
        f=Arg(lambda x: x * jnp.sum(x), lambda x: 2 * x, "lambda x: x * jnp.sum(x)"),
        xs=first.args["xs"],
        think="Given a whole array, this function keeps its shape, and still mixes the points up.",
    )
    yield from hard.zeros(first, "xs")
    yield from hard.ties(first, "xs")
    yield from hard.scales(first, "xs", power=1, factors=(2.0**-40, 2.0**20))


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
        "How would you get the derivative at one point?",
        "`jax.grad(f)` is a function of one number. Which transformation makes it a function of many?",
        "Return `jax.vmap(jax.grad(f))(xs)`.",
    ],
    values=[
        Values(
            _slope_cases,
            _slopes,
            rule="The derivative is exact, and is not estimated from nearby values of `f`.",
            think="Entry i is the derivative of `f` at `xs[i]`.",
        )
    ],
    techniques=[no_loop("points", lambda n: [floats(n)], call=lambda answer, xs: answer(jnp.sin, xs))],
)
