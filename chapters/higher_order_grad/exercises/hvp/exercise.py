from collections.abc import Iterator

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Values, floats, hard, no_large_intermediate

from ..shared import BELL, CHAIN, FAST, JVP_ADVICE, NOT_DIFFERENCES, TwiceByHand, chain

_RIPPLE = Arg(
    lambda x: jnp.cos(FAST * x).sum(),
    TwiceByHand(
        lambda x: np.cos(FAST * x).sum(),
        lambda x: -FAST * np.sin(FAST * x),
        lambda x: np.diag(-(FAST**2) * np.cos(FAST * x)),
    ),
    "x ↦ sum(cos(2⁴⁰ x))",
)
_TOO_FAST = (
    "Here `x` is 0, and the cosine turns many times within the step of a finite difference. The task asks "
    "for the exact derivative."
)


def _hvp_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(f=CHAIN, x=np.array([1.0, 2.0]), v=np.array([1.0, 10.0])))
    yield Case(f=_RIPPLE, x=np.zeros(2), v=np.array([1.0, -2.0]), think=_TOO_FAST)
    yield Case(f=BELL, x=rng.uniform(-0.7, 0.7, 1), v=-rng.uniform(1, 2, 1))
    yield Case(f=BELL, x=rng.uniform(-0.15, 0.15, 257), v=rng.normal(size=257))
    yield from hard.zeros(first, "v")
    yield from hard.aliased(first, "v", "x")
    yield from hard.scales(first, "v", power=1, factors=(2.0**-40, 2.0**20))
    yield from hard.scales(first, "x", power=1, factors=[2.0**20])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `f` takes a vector of length n and returns a scalar. Return its Hessian at `x`, times the vector `v`,
        with shape (n,). That is `jax.hessian(f)(x) @ v`, but yours must fit in memory when n is large.
    """,
    hints=[
        "The Hessian is the Jacobian of which function?",
        "`jax.jvp` multiplies a function's Jacobian by a vector, and never builds the Jacobian.",
        "Call `jax.jvp` on `jax.grad(f)`, at `(x,)` with the tangent `(v,)`, and keep the second result.",
    ],
    values=[
        Values(
            _hvp_cases,
            lambda f, x, v: f.second(x) @ v,
            rule=NOT_DIFFERENCES,
            think="The result is the exact rate at which the *gradient* changes as `x` moves along `v`.",
            mistakes=[
                Mistake(
                    lambda f, x, v: f.first(x),
                    "This is the gradient itself, and not its rate of change. If you use `jax.jvp`, which of "
                    "its two results do you keep?",
                ),
                Mistake(
                    lambda f, x, v: f.first(x) @ v,
                    "This is the derivative of `f` along `v`, which is only a first derivative. Which "
                    "function has the Hessian as its Jacobian?",
                ),
                Mistake(
                    lambda f, x, v: f.value(x),
                    "This is `f(x)`. You want the rate of change of the gradient. If you use `jax.jvp`, "
                    "which function do you give it, and which of its two results do you keep?",
                ),
                Mistake(
                    lambda f, x, v: np.diag(f.second(x)) * v,
                    "This is the Hessian's diagonal times `v`. Each entry should depend on all of `v`.",
                ),
                Mistake(
                    lambda f, x, v: f.second(x).sum(axis=1) * v,
                    "This is the sum of each row of the Hessian, times one entry of `v`. Have you summed the "
                    "gradient's entries, and multiplied by `v` only afterwards?",
                ),
                Mistake(
                    lambda f, x, v: f.second(v) @ x,
                    "This is the Hessian at `v`, times `x`. Have the two changed places? `jax.jvp` takes the "
                    "point first, and then the direction.",
                ),
            ],
        )
    ],
    techniques=[
        no_large_intermediate(
            "an n × n array",
            lambda: [floats(1100), floats(1100)],
            elements=1100**2,
            call=lambda answer, x, v: answer(chain, x, v),
            think="Do you take a whole Jacobian or Hessian? That tries all n directions, and you need only "
            "one, which is `v`.",
        )
    ],
    advice=JVP_ADVICE,
)
