import itertools
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Technique, Values, constant_size, floats, require

from ..shared import few_loops


def _search(answer: Any, recording: jax.Array, limit: Any) -> Any:
    return answer(lambda i: recording[i], len(recording), limit)


def _search_in_python(answer: Any, recording: jax.Array, limit: Any) -> Any:
    """Run the answer's loops in Python, since a compiled loop that never ends cannot be stopped."""
    reads = itertools.count(1)

    def read(i: Any) -> jax.Array:
        require(
            next(reads) <= 100,
            f"`search_blocks` was stopped after 100 calls of `read`, on {len(recording)} blocks.",
            advice="Does the loop move on to the next block, and does it end if no sample is above the "
            "limit?",
        )
        return recording[i]

    with jax.disable_jit():
        return answer(read, len(recording), limit)


def _first_above(recording: np.ndarray, limit: float) -> int:
    return next((i for i, sample in enumerate(recording.ravel()) if sample > limit), -1)


def _search_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(recording=np.array([[2.0, 0, 1], [1, 5, 9], [7, 0, 0]]), limit=2.0)
    yield Case(recording=rng.uniform(0, 1, (3, 3)), limit=2.0, think="No sample is above this limit.")
    yield Case(recording=rng.uniform(3, 4, (3, 3)), limit=2.0)
    late = rng.uniform(-5, 1, (6, 16))
    late[-1, -1] = 3
    yield Case(recording=late, limit=2.0, think="Only the very last sample is above the limit.")
    samples, first = rng.uniform(-5, 1, late.size), rng.integers(16, 80)
    samples[first], samples[first + 1 :] = 3, samples[first + 1 :] + 5  # Higher ones follow the first.
    yield Case(recording=samples.reshape(late.shape), limit=2.0)


def _test_stops_early(answer: Any, rng: np.random.Generator) -> None:
    alarm, fetched = int(rng.integers(3, 9)), set()

    def read(i: Any) -> jax.Array:
        jax.debug.callback(lambda i: fetched.update(np.ravel(i).tolist()), i)
        return jnp.where(i >= alarm, 3.0, 0.0) * jnp.ones(4)

    jax.block_until_ready(jax.jit(lambda limit: answer(read, 50, limit))(2.0))
    jax.effects_barrier()
    require(
        max(fetched, default=0) <= alarm,
        f"The values are right, but with the first alarm in block {alarm} of 50, it went on to read "
        f"block {max(fetched, default=0)}.",
        advice="`vmap`, `lax.map`, `scan` and `fori_loop` visit every block. Which loop can stop? Read a "
        "block "
        "only once you know that you need it.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Win back the early exit. A long recording comes in `count` blocks of one length, and `read(i)` gives
        block i, for a traced or plain integer i. Return the position, in the whole recording, of the first
        sample above `limit`, or −1 if there is none. Test each block all at once, and stop after the block
        that has the answer. `count` is a Python integer, at least 1. In the feedback, the rows of
        `recording` are the blocks.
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
            _search_cases,
            _first_above,
            call=call,
            jit=call is _search,
            rtol=0,
            atol=0,
            think="Count from the start of block 0, to the first sample that is strictly above the limit.",
            mistakes=[
                Mistake(
                    lambda recording, limit: _first_above(recording, limit) % recording.shape[1],
                    "Is that a position within one block? The answer counts from the start of block 0, and "
                    "is −1 if no sample is above the limit.",
                ),
                Mistake(
                    lambda recording, limit: _first_above(recording, limit - 1e-6),
                    "A sample that equals the limit is not above it.",
                ),
            ],
        )
        for call in (_search_in_python, _search)
    ],
    techniques=[
        constant_size("blocks", lambda n: [floats(n, 4), floats()], call=_search),
        constant_size("samples in a block", lambda n: [floats(3, n), floats()], call=_search),
        few_loops(
            "Its only loop is over the blocks.",
            lambda: [floats(9, 100), floats()],
            1,
            "Compare a whole block with the limit at once, and let `argmax` find the first True.",
            call=_search,
        ),
        Technique("It reads no block after the one that has the answer.", _test_stops_early),
    ],
)
