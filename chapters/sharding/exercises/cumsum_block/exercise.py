from collections.abc import Callable, Iterator

import numpy as np

from jaxbook.chapters.sharding._abstract_mesh import trace_on_mesh
from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard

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


def _total_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(xs=np.array([1.0, 2.0, 10.0, 20.0, 100.0, 200.0]), devices=device_count(3)))
    for rows, devices in [(7, 7), (257, 1)]:  # Sixteenths add up exactly, in any order.
        yield Case(xs=rng.integers(8, 32, rows) / 16, devices=device_count(devices))
    signed = np.array([0.0, -2.5, 1.25, -3.75, 4.0, -1.0])
    think = "Here some entries are 0 or negative, and two blocks have the same sum."
    yield (case := hard.vary(first, {"xs": signed}, think))
    yield from hard.scales(case, "xs", power=1)


def _with_offsets(xs: np.ndarray, devices: int, offsets: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    blocks = xs.reshape(devices, -1)
    return (blocks.cumsum(axis=1) + offsets(blocks.sum(axis=1))[:, None]).ravel()


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        The rows of `xs`, of shape (n,), are split evenly over the mesh axis `"batch"`, and `jnp.cumsum`
        refuses an axis that is split. Write the function that `shard_map` runs on each `block`, with
        `P("batch")` for both `in_specs` and `out_specs`, so that the whole result is the running total of
        `xs`. The numbers are floats.
    """,
    hints=[
        "Suppose that each device takes the running total of its own block. What is device 2 missing?",
        "One number: the sum of the blocks before its own. `all_gather` can give it every block's sum, "
        "and `axis_index` says which come before.",
        "The index is traced, so you cannot slice with it. Keep the sums where `jnp.arange(len(sums))` is "
        "less than the index, and add them to `jnp.cumsum(block)`.",
    ],
    values=[
        Values(
            _total_cases,
            lambda xs, devices: np.cumsum(xs),
            call=on_blocks,
            shown="shard_map(cumsum_block)(xs)",
            rule=ANY_MESH,
            think="Each device needs its own running total, plus the sum of all the earlier blocks.",
            mistakes=[
                Mistake(
                    lambda xs, devices: block_by_block(np.cumsum, xs, devices),
                    "The total starts again on every device. Each must add what came before its block.",
                ),
                Mistake(
                    lambda xs, devices: _with_offsets(xs, devices, np.cumsum),
                    "Each device counted its own block twice. Add only the blocks strictly before it.",
                ),
                Mistake(
                    lambda xs, devices: _with_offsets(xs, devices, lambda sums: np.append(0, sums[:-1])),
                    "Each device added only its neighbour's sum. It needs those of all the earlier blocks.",
                ),
                Mistake(
                    lambda xs, devices: _with_offsets(xs, devices, lambda sums: np.roll(sums, 1)),
                    "Each device added only its neighbour's sum, and the first added that of the last. Each "
                    "needs the sums of all the earlier blocks, and no others.",
                ),
            ],
        )
    ],
    advice={
        **AXIS_ADVICE,
        Raised.matching("IndexError.*static|TracerBoolConversionError"): (
            "A traced value cannot end a slice or steer an `if`. All the devices run one program, so even "
            "`axis_index` is traced. Select with `jnp.where`."
        ),
    },
    techniques=[
        small_messages(
            lambda answer, rows: trace_on_mesh(mapped(answer), [floats(rows)], [SPLIT], 4)[0],
            "The other devices need to know only one number about this block.",
        )
    ],
)
