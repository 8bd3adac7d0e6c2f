from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, NotFinite, Values, floats, hard, no_loop

from ..shared import distances


def _distance_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(xs=np.array([[0.0, 0.0], [3.0, 0.0]]), ys=np.array([[0.0, 4.0], [3.0, 4.0], [6.0, 8.0]]))
    for side in (1, -1):
        yield Case(xs=side * rng.uniform(0.1, 1, (1, 1)), ys=-side * rng.uniform(0.1, 1, (1, 1)))
    yield Case(xs=rng.uniform(-1, 1, (3, 3)), ys=rng.uniform(-1, 1, (3, 3)))
    # Tight clusters, since at exactly equal points the rounding errors often cancel.
    points = rng.uniform(-1, 1, (7, 7)).repeat(37, axis=0) + rng.uniform(-1e-5, 1e-5, (259, 7))
    yield Case(xs=points, ys=points, think="Here each point meets itself, and others very near it.")
    drawn = Case(xs=rng.uniform(-1, 1, (2, 2)), ys=rng.uniform(-1, 1, (3, 2)))
    yield from hard.zeros(drawn, "xs", "ys")
    yield from hard.scales(drawn, "xs", "ys", power=1)
    yield from hard.offset(drawn, "xs", "ys", by=4000)
    sides = np.array([[4000], [-4000], [4000]])
    yield hard.vary(
        drawn,
        {"xs": drawn.args["xs"] + sides[:2], "ys": drawn.args["ys"] + sides},
        "Here the points lie in two tight groups, far apart. Subtract two points before you square anything.",
        slack=8e-3,
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `xs` holds n points and `ys` holds m, with shapes (n, d) and (m, d). Return the (n, m) table whose
        entry [i, j] is the Euclidean distance from `xs[i]` to `ys[j]`. Points may be equal, or close together
        and far from the origin.
    """,
    hints=[
        "Start with the distance between two points. How many loops would you put around it?",
        "Each loop becomes one `vmap`, which maps one argument and shares the other.",
        "One row of the table is `row = jax.vmap(distance, in_axes=(None, 0))`. Now map `row` over `xs`.",
    ],
    values=[
        Values(
            _distance_cases,
            distances,
            atol=5e-3,  # Admits |x|² + |y|² − 2x·y on centred points. It loses half its digits at 0.
            think="Entry [i, j] is the square root of the sum of `(xs[i] - ys[j]) ** 2`.",
            mistakes=[
                Mistake(
                    lambda xs, ys: distances(ys, xs),
                    "That table is transposed: its rows should go with `xs`. If you nest two `vmap`s, the "
                    "outer one makes axis 0.",
                ),
                Mistake(lambda xs, ys: distances(xs, ys) ** 2, "These are the squares of the distances."),
                Mistake(
                    lambda xs, ys: np.linalg.norm(distances(xs, ys), axis=1),
                    "That is one number for each of `xs`, with the squares summed over all of `ys`. Does the "
                    "function for one pair get one point of `ys`, or all of them?",
                ),
            ],
        )
    ],
    advice={
        NotFinite.where(lambda failure: np.isnan(failure.returned)): "Is that NaN the root of a negative "
        "number? If you expand the square as |x|² + |y|² − 2x·y, rounding can take it below 0. Subtract the "
        "points first, and then square."
    },
    techniques=[
        no_loop(
            "points of `xs`", lambda n: [floats(n, 3), floats(5, 3)], think="Use a `vmap` for each loop."
        ),
        no_loop(
            "points of `ys`", lambda m: [floats(5, 3), floats(m, 3)], think="Use a `vmap` for each loop."
        ),
    ],
)
