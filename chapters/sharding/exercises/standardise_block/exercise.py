from collections.abc import Iterator

import numpy as np

from jaxbook.chapters.sharding._abstract_mesh import trace_on_mesh
from jaxbook.checking import Case, Exercise, Mistake, Values, floats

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


def _standardise_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(xs=np.array([[0.0], [2.0], [6.0], [8.0]]), devices=device_count(2))
    for rows, columns, devices in [(3, 2, 3), (20, 3, 4)]:
        steps = rng.permuted(np.tile(np.linspace(-2, 2, rows)[:, None], columns), axis=0)
        yield Case(xs=steps + rng.uniform(-0.5, 0.5, (rows, columns)), devices=device_count(devices))


def _standardised(xs: np.ndarray) -> np.ndarray:
    return (xs - xs.mean(axis=0)) / xs.std(axis=0)


def _spread_within_blocks(xs: np.ndarray, devices: int) -> np.ndarray:
    return (xs - xs.mean(axis=0)) / np.sqrt(np.mean([part.var(axis=0) for part in np.split(xs, devices)], 0))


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
                Mistake(
                    _spread_within_blocks,
                    "You averaged each block's spread about its own mean, which misses how far the blocks "
                    "are from one another. Measure from the mean of all the rows.",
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
