import itertools
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Technique, Values, constant_size, floats, hard, require

from ..shared import few_loops


def _with_noise_beyond(recording: jax.Array) -> jax.Array:
    """An index past the end is clipped. It then finds a block of alarms, and not the last block again."""
    return jnp.pad(recording, ((0, 1), (0, 0)), constant_values=jnp.inf)


def _search(answer: Any, recording: jax.Array, limit: Any) -> Any:
    blocks = _with_noise_beyond(recording)
    return answer(lambda i: blocks[i], len(recording), limit)


def _search_in_python(answer: Any, recording: jax.Array, limit: Any) -> Any:
    """Run the answer's loops in Python, so that one that never ends is stopped at once."""
    reads, blocks = itertools.count(1), _with_noise_beyond(recording)

    def read(i: Any) -> jax.Array:
        require(
            next(reads) <= 100,
            f"`search_blocks` was stopped after 100 calls of `read`, on {len(recording)} blocks.",
            advice="Does the loop move on to the next block, and does it end if no sample is above the "
            "limit?",
        )
        return blocks[i]

    with jax.disable_jit():
        return answer(read, len(recording), limit)


def _first_above(recording: np.ndarray, limit: float) -> int:
    return next((i for i, sample in enumerate(recording.ravel()) if sample > limit), -1)


def _past_position_0(recording: np.ndarray, limit: float) -> int:
    """What a search finds if it takes position 0 for "not found", and goes on to the next block."""
    if recording[0, 0] > limit:
        recording[0] = -np.inf
    return _first_above(recording, limit)


def _within_block(recording: np.ndarray, limit: float) -> int:
    position = _first_above(recording, limit)
    return position % recording.shape[1] if position >= 0 else -1


def _short_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(recording=np.array([[2.0, 0, 1], [1, 5, 9], [7, 0, 0]]), limit=2.0)
    yield Case(recording=rng.uniform(0, 1, (3, 3)), limit=2.0, think="No sample is above this limit.")
    yield Case(
        recording=rng.uniform(3, 4, (3, 3)),
        limit=2.0,
        think="The very first sample is above the limit, so the answer is 0.",
    )


def _python_cases(rng: np.random.Generator) -> Iterator[Case]:
    first, *others = _short_cases(rng)
    yield from (first, *others)
    recording = first.args["recording"]
    yield Case(
        recording=np.array([[0.0, 1, 2], [1, 0, 1], [2, 0, 3]]),
        limit=2.0,
        think="Only the very last sample is above the limit.",
    )
    for position in rng.permutation(8):
        samples = np.where(np.arange(9) == position, 3, rng.uniform(-5, 1, 9))
        yield Case(recording=samples.reshape(3, 3), limit=2.0)
    block = np.append(np.ones(257), [3.0, 4.0])
    yield Case(recording=block[None], limit=2.0, think="There is only one block, and it is long.")
    think = "The first sample equals the limit, 18.1, and so is not above it."
    yield hard.vary(first, {"recording": recording + 16.1, "limit": 18.1}, think)
    for limit in (-8.0, 0.0):
        think = f"The limit is {limit:g}, and some of the samples are negative."
        yield hard.vary(first, {"recording": recording - 2 + limit, "limit": limit}, think)
    below = {"recording": np.where(recording == 0, np.nan, recording - 10), "limit": -8.0}
    yield hard.vary(first, below, "A NaN is not above the limit, even if that is negative.")
    yield from hard.scales(first, "recording", "limit", power=0, factors=(2.0**-30, 2.0**20))
    yield hard.vary(
        first,
        {"recording": np.array([[-np.inf, np.nan, 1], [np.nan, 1, np.inf], [7, 0, 0]])},
        "Infinity is above the limit. NaN is not, and it must not hide the other samples of its block.",
    )


def _compiled_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from _short_cases(rng)
    late = rng.uniform(-5, 1, (300, 16))
    late[-1, -1] = 3
    yield Case(recording=late, limit=2.0, think="Only the very last sample is above the limit.")
    samples, first = rng.uniform(-5, 1, late.size), rng.integers(16, late.size - 16)
    samples[first], samples[first + 1 :] = 3, samples[first + 1 :] + 5  # Higher ones follow the first.
    yield Case(recording=samples.reshape(late.shape), limit=2.0)


def _test_stops_early(answer: Any, rng: np.random.Generator) -> None:
    fetched: set[int] = set()

    @jax.jit
    def search(alarm: jax.Array, limit: jax.Array) -> Any:
        def read(i: Any) -> jax.Array:
            jax.debug.callback(lambda i: fetched.update(np.ravel(i).tolist()), i)
            return jnp.where(i >= alarm, 3.0, 0.0) * jnp.ones(4)

        return answer(read, 50, limit)

    for alarm in (int(rng.integers(3, 9)), 0, 1):
        fetched.clear()
        jax.block_until_ready(search(alarm, 2.0))
        jax.effects_barrier()
        require(
            max(fetched, default=0) <= alarm,
            f"The values are right, but with the first alarm at the start of block {alarm} of 50, it went on "
            f"to read block {max(fetched, default=0)}.",
            advice="Read a block only once you know that you need it. What keeps your code from calling "
            "`read` again, once it has found a position?",
        )


_POSITION_0 = (
    "That is the result of a search that passes over position 0. Does your code take 0 to mean that nothing "
    "has been found? Only −1 means that."
)

EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Win back the early exit. A long recording comes in `count` blocks of one length, and `read(i)` gives
        block i, for a traced or plain integer i. If there is no block i, it gives meaningless numbers. Return
        the position, in the whole recording, of the first sample above `limit`, or −1 if there is none. A NaN
        is not above `limit`. Test each block all at once, and stop after the block that has the answer.
        `count` is a Python integer, at least 1. In the feedback, the rows of `recording` are the blocks.
    """,
    hints=[
        "Which of JAX's loops can stop early? What must it carry to know when?",
        "Carry the next block's number and the position found, which starts at −1. Go on while there is "
        "another block and nothing has been found.",
        "In the body, `above = read(i) > limit`. If `above.any()`, the position is `i * len(above) + "
        "above.argmax()`.",
    ],
    values=[
        Values(
            cases,
            _first_above,
            call=call,
            jit=call is _search,
            think="The answer is the smallest p for which `recording.ravel()[p] > limit`, or −1 if there is "
            "none.",
            mistakes=[
                Mistake(
                    _within_block,
                    "That is the position within one block. The answer counts from the start of block 0.",
                ),
                Mistake(
                    lambda recording, limit: _first_above(recording, np.nextafter(limit, -np.inf)),
                    "That sample equals the limit, and so is not above it.",
                ),
                Mistake(_past_position_0, _POSITION_0),
                Mistake(lambda *args: max(_first_above(*args), _past_position_0(*args)), _POSITION_0),
                Mistake(lambda recording, limit: _first_above(recording, limit) or -1, _POSITION_0),
                Mistake(
                    lambda recording, limit: _first_above(np.append(recording, np.inf), limit),
                    "That position is beyond the end of the recording. Does the search use block `count`, "
                    "which does not exist, or forget to give −1 when it finds nothing?",
                ),
            ],
        )
        for cases, call in [(_python_cases, _search_in_python), (_compiled_cases, _search)]
    ],
    techniques=[
        constant_size("blocks", lambda n: [floats(n, 4), floats()], call=_search),
        constant_size("samples in a block", lambda n: [floats(3, n), floats()], call=_search),
        few_loops(
            "Its only loop is over the blocks.",
            lambda: [floats(9, 100), floats()],
            1,
            "One loop is enough. Inside it, compare a whole block with the limit at once, and let `argmax` "
            "find the first True.",
            call=_search,
        ),
        Technique("It reads no block after the one that has the answer.", _test_stops_early),
    ],
)
