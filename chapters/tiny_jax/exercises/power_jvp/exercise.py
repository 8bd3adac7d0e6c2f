from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, hard

from ..shared import NEARLY, in_numpy


def _power_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(x=np.array([2.0]), y=np.array([3.0]), dx=np.array([1.0]), dy=np.array([0.0]))
    yield Case(x=np.array([2.0]), y=np.array([3.0]), dx=np.array([0.0]), dy=np.array([1.0]))
    # Both parts of the tangent are positive, so no digits are lost when they are added.
    x, y, dx, dy = rng.uniform(1.5, 4, (4, 2, 3))
    yield (drawn := Case(x=x, y=y, dx=dx, dy=dy))
    yield Case(x=np.array([1e-20, 0.5]), y=np.array([0.5, -2.0]), dx=np.ones(2), dy=np.array([-1.0, 1.0]))
    yield Case(x=np.array(1.5), y=np.array(2.5), dx=np.array(3.0), dy=np.array(0.5))
    yield from hard.negatives(drawn, "dx", "dy")
    yield from hard.zeros(drawn, "y")
    yield from hard.zeros(drawn, "dx", "dy")
    yield from hard.scales(drawn, "dx", "dy", power=1)
    for moving, still in [("dx", "dy"), ("dy", "dx")]:
        yield hard.vary(
            drawn,
            {moving: 2.0**-60 * drawn.args[moving], still: np.zeros((2, 3))},
            f"Here `{still}` is 0, and `{moving}` is tiny. A rate that is tiny still counts.",
        )
    yield hard.vary(drawn, {"y": 2.0**-60 * y, "dy": np.zeros((2, 3))}, "Here `y` is tiny, but not 0.")
    yield hard.vary(drawn, {"y": np.array([[2.0, -1, 3], [-2, 4, 1]])}, "Here `y` holds whole numbers.")
    yield hard.vary(drawn, {"x": np.ones((2, 3))}, "Here `x` is 1, whose logarithm is 0.")
    yield hard.vary(drawn, {"y": np.ones((2, 3))}, "Here `y` is 1, and it still changes at the rate `dy`.")
    yield hard.vary(
        drawn, {"x": 1e-20 * x, "y": np.ones((2, 3)), "dx": 0 * dx}, "Here `x` is tiny.", scale=1e-20
    )
    yield hard.vary(drawn, {"x": 1e20 * x}, "Here `x` is very large.")
    yield hard.vary(drawn, {"x": 1 + x / 1000, "y": 1000 * y}, "Here `x` is close to 1, and `y` is large.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Write the forward rule for `x ** y`, where the exponent may change too. `x` and `y` change at the
        rates `dx` and `dy`. All four are float64 NumPy arrays of one shape, and `x` is positive. Return the
        pair `(value, tangent)`: `x ** y`, and the rate at which it changes. Work in NumPy, since neither
        JAX's float32 nor a finite difference is accurate enough to pass.
    """,
    hints=[
        "What is the tangent if only `x` changes? And if only `y` does?",
        "For the second, write xʸ as exp(y log x). When both change, the two parts add.",
        "The slope in x is `y * x ** (y - 1)`, and in y it is `x**y * np.log(x)`. Multiply each by its rate.",
    ],
    values=[
        Values(
            _power_cases,
            lambda x, y, dx, dy: (x**y, dx * y * x ** (y - 1) + dy * x**y * np.log(x)),
            call=lambda answer, *arrays: answer(*in_numpy(*arrays)),
            jit=False,
            rtol=1e-12,
            atol=0,
            think="The tangent is `dx` times the slope in x, plus `dy` times the slope in y. If only the "
            "last digits are wrong, look for a `jnp` or a finite difference.",
            mistakes=[
                Mistake(
                    lambda x, y, dx, dy: (x**y, dx * y * x ** (y - 1)),
                    "That is the rule for a fixed exponent. Add the part that comes from `dy`.",
                ),
                Mistake(
                    lambda x, y, dx, dy: (x**y, y * x ** (y - 1) + x**y * np.log(x)),
                    "That is the sum of the two slopes. Multiply each by its own tangent first.",
                ),
                Mistake(
                    lambda x, y, dx, dy: (x**y, dx * y * x ** (y - 1) + dy * x**y * np.log(y)),
                    "That has log y in the slope in y. It needs the logarithm of the base, x.",
                ),
            ],
        )
    ],
    advice=NEARLY,
)
