from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.chapters.sharding._abstract_mesh import largest_message, trace_on_mesh
from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, floats, hard, require

from ..shared import ANY_MESH, AXIS_ADVICE, SPLIT, block_by_block, device_count, mapped, on_blocks

_MISSED_A_BLOCK = "Each device missed one neighbour's block. Does a loop stop a step early?"


def _rank_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(scores=np.array([5.0, 1.0, 4.0, 9.0, 2.0, 7.0]), devices=device_count(3)))
    yield Case(scores=rng.permutation(np.arange(2.0, 14) // 2), devices=device_count(6))
    yield Case(scores=rng.permutation(np.arange(1.0, 258)), devices=device_count(1))
    for scores, think in [
        (
            [5, 5, -1, 5, 0, 0],
            "Here some scores are equal, within a block and between blocks. Equal scores have equal ranks.",
        ),
        (
            [-2e9, 2e-9, 3e9, -3e9, 1e-9, 2e9],
            "Here the scores are of both signs, and very large or small. Two are close, but not equal.",
        ),
        (
            1024 + np.array([3, 0, 4, 1, 5, 2]) / 2**13,
            "Here the scores are as close together as float32 allows, but no two are equal.",
        ),
    ]:
        yield hard.vary(first, {"scores": np.array(scores, float)}, think)


def _ranks(scores: np.ndarray) -> np.ndarray:
    return np.array([np.sum(scores < score) for score in scores])


def _ranks_missing_a_block(scores: np.ndarray, devices: int, shift: int) -> np.ndarray:
    blocks = scores.reshape(devices, -1)
    return _ranks(scores) - (np.roll(blocks, shift, axis=0)[:, None, :] < blocks[:, :, None]).sum(2).ravel()


def _ranks_with_ties_broken(scores: np.ndarray, devices: int) -> np.ndarray:
    """Within each block, equal scores are numbered in turn."""
    in_turn = block_by_block(lambda block: block.argsort(kind="stable").argsort(), scores, devices)
    return _ranks(scores) - block_by_block(_ranks, scores, devices) + in_turn


def _one_block_at_a_time(answer: Any, _: np.random.Generator) -> None:
    jaxpr, result = trace_on_mesh(mapped(answer), [floats(800)], [SPLIT], devices=8)
    require(
        np.issubdtype(result.dtype, np.integer),
        f"The values are right, but the ranks have the dtype {result.dtype}, expected integers.",
        advice="A sum that starts from a float, or from zeros like the block, stays a float.",
    )
    carried = largest_message(jaxpr)
    require(
        carried <= 200,
        f"The values are right, but with 8 blocks of 100 scores, a collective carries {carried:,}.",
        advice="Let the blocks visit one at a time. `ppermute` hands each to the next device.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `scores`, of shape (n,), is split evenly over the mesh axis `"batch"`, and is too long to gather on
        one device. A score's *rank* is the number of scores, on any device, that are strictly smaller. Write
        the function that `shard_map` runs on each `block`, with `P("batch")` for both `in_specs` and
        `out_specs`, so that the whole result is the rank of every score, as an integer. Scores may be equal.
    """,
    hints=[
        "A rank is a sum of counts, one for each block. Must a device see all the blocks at the same time?",
        "Seat the devices in a ring. Each keeps its own block, counts against a visiting block, and hands "
        "the visitor on. At first, the visitor is its own block.",
        'With `count = jax.lax.axis_size("batch")`, the ring is `[(i, (i + 1) % count) for i in '
        "range(count)]`. Loop `count` times: add `(visitor < block[:, None]).sum(axis=1)`, and `ppermute`.",
    ],
    values=[
        Values(
            _rank_cases,
            lambda scores, devices: _ranks(scores),
            call=on_blocks,
            shown="shard_map(rank_block)(scores)",
            rule=ANY_MESH,
            think="A score's rank counts each strictly smaller score once, in its own block and in every "
            "other.",
            mistakes=[
                Mistake(
                    lambda scores, devices: block_by_block(_ranks, scores, devices),
                    "These are the ranks within each block. The other devices' scores count too.",
                ),
                Mistake(
                    lambda scores, devices: np.array([np.sum(scores <= score) for score in scores]),
                    "These ranks count equal scores, and so each score itself. Count only the smaller ones.",
                ),
                Mistake(
                    lambda scores, devices: _ranks_missing_a_block(scores, devices, 0),
                    "No device counted its own block.",
                ),
                Mistake(lambda scores, devices: _ranks_missing_a_block(scores, devices, -1), _MISSED_A_BLOCK),
                Mistake(lambda scores, devices: _ranks_missing_a_block(scores, devices, 1), _MISSED_A_BLOCK),
                Mistake(
                    _ranks_with_ties_broken,
                    "Equal scores in one block got different ranks. Do you rank the block with `argsort`? It "
                    "puts equal scores one after another.",
                ),
            ],
        )
    ],
    advice={
        **AXIS_ADVICE,
        Raised.matching("(?s)carry.*(manual axis types|varying manual)"): (
            "A loop's carry must keep its type, and varying from device to device is part of that. If it "
            'starts as `zeros`, start from `jax.lax.pcast(zeros, "batch", to="varying")`.'
        ),
    },
    techniques=[Technique("No collective carries more numbers than two blocks hold.", _one_block_at_a_time)],
)
