from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Values,
    floats,
    hard,
    ints,
    no_large_intermediate,
    no_loop,
)

from ..shared import DENSE, TOY_CONDUCTANCES, TOY_EDGES, network


def _gross_outflow(
    edges: np.ndarray,
    conductances: np.ndarray,
    levels: np.ndarray,
    *,
    both_ways: bool = True,
    net: bool = False,
) -> np.ndarray:
    leaving = np.zeros(len(levels))
    for (a, b), conductance in zip(edges, conductances, strict=True):
        for here, there in [(a, b), (b, a)] if both_ways else [(a, b)]:
            if net or levels[here] > levels[there]:
                leaving[here] += conductance * (levels[here] - levels[there])
    return leaving


def _outflow_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(edges=TOY_EDGES, conductances=TOY_CONDUCTANCES, levels=np.array([4.0, 3, 2, 5])))
    yield Case(
        edges=np.array([[1, 0], [1, 0], [2, 1]]),
        conductances=np.array([1.0, 2, 4]),
        levels=np.array([1.0, 3, 2, 9, 7]),
        think="Two roads join junctions 0 and 1, and both count. Junctions 3 and 4 have no road, but each "
        "still needs a place in the result.",
    )
    yield Case(edges=np.array([[1, 0]]), conductances=np.array([0.3]), levels=np.array([18.1, 2.7]))
    # Sixteenths add up exactly, in any order.
    edges, conductances = network(rng, 257, 44)
    levels = (rng.permutation(257) - 128.5) / 8
    yield Case(edges=edges, conductances=np.round(16 * conductances) / 16, levels=levels)
    yield hard.vary(
        first,
        {"edges": np.array([[3, 1], [3, 1], [2, 2], [3, 0]])},
        "Three roads leave junction 3 here, and all of them count. One road joins junction 2 to itself.",
    )
    yield from hard.ties(first, "levels")
    yield from hard.zeros(first, "conductances")
    yield from hard.zeros(first, "levels")
    yield from hard.negatives(first, "levels")
    yield from hard.scales(first, "levels", power=1)
    yield from hard.scales(first, "conductances", power=1)
    yield from hard.offset(first, "levels")


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `edges`, of shape (m, 2), lists the two junctions of each two-way road, in either order. `levels`, of
        shape (n,), has a number for each junction. Along road k, a flow of `conductances[k]` times the
        difference in level runs from the higher end to the lower. A Laplacian gives what leaves each junction
        *minus* what arrives. Return only what leaves, with shape (n,). No conductance is negative.
    """,
    hints=[
        "Work out one number for each road first. What does its sign tell you?",
        "With `a, b = edges.T`, the flow from a to b is `conductances * (levels[a] - levels[b])`. If it is "
        "positive it leaves a, and if it is negative it leaves b.",
        "Start from zeros. Scatter-add `jnp.maximum(flows, 0)` at a, and `jnp.maximum(-flows, 0)` at b.",
    ],
    values=[
        Values(
            _outflow_cases,
            _gross_outflow,
            think="Each road adds the size of its flow to its higher end, and nothing to its lower end.",
            mistakes=[
                Mistake(
                    partial(_gross_outflow, net=True),
                    "This is the Laplacian's product, in which what arrives cancels what leaves.",
                ),
                Mistake(
                    partial(_gross_outflow, both_ways=False),
                    "These are only the flows from each road's first junction. The second may be the higher.",
                ),
                Mistake(
                    lambda edges, conductances, levels: _gross_outflow(edges, conductances, -levels),
                    "This is what arrives. A flow leaves the *higher* end of its road.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop(
            "roads",
            lambda m: [ints(m, 2), floats(m), floats(7)],
            think="Gather the levels at the ends of all the roads at once.",
        ),
        no_large_intermediate(
            DENSE,
            lambda: [ints(3000, 2), floats(3000), floats(2000)],
            elements=1_000_000,
            think="You need one number for each road, and then a scatter-add.",
        ),
    ],
)
