from collections.abc import Iterator
from functools import partial

import numpy as np

from jaxbook.chapters.sharding._abstract_mesh import trace_on_mesh
from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard

from ..shared import (
    ANY_MESH,
    AXIS_ADVICE,
    SPLIT,
    block_by_block,
    device_count,
    mapped,
    on_blocks,
    small_messages,
)

_WITHIN_BLOCKS = (
    "That divides by the average spread of a block about its own mean, which misses how far the blocks are "
    "from one another. Measure from the mean of all the rows."
)


def _standardise_cases(rng: np.random.Generator) -> Iterator[Case]:
    def drawn(rows: int, columns: int) -> np.ndarray:
        steps = rng.permuted(np.tile(np.linspace(-2, 2, rows)[:, None], columns), axis=0)
        return steps + rng.uniform(-0.5, 0.5, (rows, columns))

    yield (first := Case(xs=np.array([[0.0], [2.0], [6.0], [8.0]]), devices=device_count(2)))
    yield Case(xs=drawn(3, 2), devices=device_count(3))
    yield Case(
        xs=drawn(4 * 257, 3) * [1, 2.0**-24, 2.0**20],
        devices=device_count(4),
        think="Here the blocks are long. The numbers in one column are very small, and those in another are "
        "very large. A fixed epsilon, threshold or limit suits only numbers of one size.",
    )
    small = hard.vary(first, {"xs": np.array([[-1.3], [-1.9], [2.2], [0.9]])})
    yield from hard.offset(small, "xs", by=10_000, gain=0.5)


def _standardised(xs: np.ndarray) -> np.ndarray:
    return (xs - xs.mean(axis=0)) / xs.std(axis=0)


def _spread_within_blocks(xs: np.ndarray, devices: int, power: int) -> np.ndarray:
    """Divided by a mean of the blocks' standard deviations, each to this power."""
    spread = np.mean([part.std(axis=0) ** power for part in np.split(xs, devices)], axis=0) ** (1 / power)
    return (xs - xs.mean(axis=0)) / spread


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The rows of `xs`, of shape (n, d), are split evenly over the mesh axis `"batch"`. Write the function
        that `shard_map` runs on each `block`, with `P("batch")` for both `in_specs` and `out_specs`, so that
        the whole result is `(xs - xs.mean(axis=0)) / xs.std(axis=0)`. No column of `xs` is constant.
    """,
    hints=[
        "Which two rows of d numbers does a device need, that it cannot work out alone?",
        "The blocks are equally long, so the `pmean` of their means is the true mean. The variance is a "
        "mean too: of the squared distances from the *true* mean.",
        'Subtract `jax.lax.pmean(block.mean(axis=0), "batch")`. Then take the same kind of mean of the '
        "squares of what is left, and divide by its root.",
    ],
    values=[
        Values(
            _standardise_cases,
            lambda xs, devices: _standardised(xs),
            call=on_blocks,
            shown="shard_map(standardise_block)(xs)",
            rule=ANY_MESH,
            think="Both the mean and the standard deviation are those of all n rows, column by column.",
            mistakes=[
                Mistake(
                    lambda xs, devices: block_by_block(_standardised, xs, devices),
                    "Each device used the statistics of its own block. It needs those of all the rows.",
                ),
                Mistake(partial(_spread_within_blocks, power=1), _WITHIN_BLOCKS),
                Mistake(partial(_spread_within_blocks, power=2), _WITHIN_BLOCKS),
                Mistake(
                    lambda xs, devices: (xs - xs.mean(axis=0)) / xs.std(axis=0, ddof=1),
                    "The variance here is divided by n − 1, and that of `xs.std` by n.",
                ),
            ],
        )
    ],
    advice=AXIS_ADVICE,
    techniques=[
        small_messages(
            lambda answer, rows: trace_on_mesh(mapped(answer), [floats(rows, 3)], [SPLIT], 4)[0],
            "Reduce the block to one row first, and send only that.",
        )
    ],
)
