"""What several of the chapter's exercises use."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.sharding import PartitionSpec as P

from jaxbook.chapters.sharding._abstract_mesh import BAD_PAIRS, largest_message, run_on_mesh
from jaxbook.checking import Arg, Raised, Technique, require

SPLIT, WHOLE = P("batch"), P()
ANY_MESH = "It is right for any number of devices, which the check imitates on one."
# Given an unknown axis, some collectives raise an AssertionError that has no message.
AXIS_ADVICE = {
    Raised.matching("nbound axis|^AssertionError: $"): 'Does every collective name the axis `"batch"`?',
    Raised.matching(
        "are not evenly divisible|already manual"
    ): "Does your function call `shard_map`? The check does the mapping, so remove your own `shard_map`.",
    Raised.matching(
        BAD_PAIRS
    ): 'The number of devices varies, and `jax.lax.axis_size("batch")` gives it. They are numbered from 0, '
    "and each may send and receive at most once.",
}


@jax.tree_util.register_static
class Count(int):
    """A number that `jit` does not trace."""


def device_count(count: int) -> Arg:
    """Listing it in `static` would put it in the statement, though the answer is never given it."""
    return Arg(Count(count), count)


def mapped(answer: Any, in_specs: Sequence[P] = (SPLIT,), out_spec: P = SPLIT) -> Callable[..., Any]:
    def per_device(*blocks: Any) -> Any:
        result = answer(*blocks)
        require(result is not None, "Your function returned None.", advice="Is a `return` missing?")
        return result

    return jax.shard_map(per_device, in_specs=tuple(in_specs), out_specs=out_spec)


def on_blocks(answer: Any, whole: Any, devices: int) -> Any:
    return run_on_mesh(mapped(answer), [whole], [SPLIT], devices)


def block_by_block(fn: Callable[[np.ndarray], np.ndarray], whole: np.ndarray, devices: int) -> np.ndarray:
    return np.concatenate([fn(block) for block in np.split(whole, devices)])


def small_messages(trace: Callable[[Any, int], Any], advice: str) -> Technique:
    """`trace(answer, rows)` gives the jaxpr for so many rows in all."""

    def test(answer: Any, _: np.random.Generator) -> None:
        few, many = (largest_message(trace(answer, rows)) for rows in (400, 4000))
        require(
            many <= few,
            "The values are right, but the devices send one another too much: a collective carries "
            f"{few:,} numbers when there are 400 rows, and {many:,} when there are 4,000.",
            advice=advice,
        )

    return Technique("What a collective carries does not grow with the number of rows.", test)
