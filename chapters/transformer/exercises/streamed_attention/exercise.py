from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Values,
    constant_size,
    floats,
    hard,
    no_large_intermediate,
)

from ..shared import extreme_scores, softmax


def _attend(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    size = queries.shape[1]
    return softmax(queries @ keys.reshape(-1, size).T / np.sqrt(size)) @ values.reshape(-1, size)


def _each_chunk(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.array([_attend(queries, *chunk) for chunk in zip(keys, values, strict=True)])


def _never_rescaled(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    scores = np.einsum("qd,ckd->cqk", queries, keys) / np.sqrt(queries.shape[1])
    exps = np.exp(scores - np.maximum.accumulate(scores.max(axis=2, keepdims=True)))
    return np.einsum("cqk,ckd->qd", exps, values) / exps.sum(axis=(0, 2))[:, None]


def _from_arrays(answer: Any, queries: Any, keys: Any, values: Any) -> Any:
    return answer(queries, lambda i: (keys[i], values[i]), len(keys))


def _from_one_chunk(answer: Any, queries: Any, chunk: Any) -> Any:
    """Makes each chunk on demand, so that any large array is the answer's own."""
    return answer(queries, lambda i: (chunk + i, chunk - i), 1000)


def _draw(rng: np.random.Generator, count: int, *shape: int) -> Case:
    queries, keys = rng.normal(size=(count, shape[-1])), rng.normal(size=shape)
    return Case(queries=queries, keys=keys, values=rng.normal(size=shape))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    drawn = _draw(rng, 2, 3, 2, 4)
    drawn.args["keys"][1, 0] = 2 * drawn.args["queries"][0]  # So that a later chunk is likely to matter most.
    yield drawn
    yield _draw(rng, 1, 1, 3, 2)
    yield _draw(rng, 3, 259, 1, 3)
    yield hard.vary(drawn, {"queries": np.zeros((2, 4))}, "Here all the scores are equal.")
    yield from extreme_scores(hard.vary(drawn, {"values": rng.uniform(1, 2, (3, 2, 4))}), rng)
    queries, keys = np.outer([16.0, -16], np.eye(4)[0]), rng.normal(size=(3, 2, 4))
    keys[..., 0] = [[0, 1], [20, 21], [-20, -21]]
    think = "Here the scores of one chunk are more than 100 above those of the others."
    yield hard.vary(drawn, {"queries": queries, "keys": keys}, think)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        There are too many keys to hold at once, so they come in chunks. `load(i)` returns `(keys, values)`
        for chunk i, both of shape (n, d), and i may be traced. The Python integer `chunks`, at least 1, says
        how many there are. Return the scaled dot-product attention of `queries`, of shape (q, d), over all
        the keys, with one head and no mask. The result has shape (q, d). The scores lie between −200 and 200.
        Its memory is checked with q = 32, n = 256, d = 16 and 1,000 chunks.
    """,
    hints=[
        "Each chunk gives a result for each query. What else must you keep, to know how much that result "
        "counts?",
        "Use `scan` over `jnp.arange(chunks)`. For each query, carry the result so far, and log Z for the "
        "keys so far. Before the first chunk, Z is 0.",
        "`new = jnp.logaddexp(old, jax.nn.logsumexp(scores, axis=1))` is the new log Z. Multiply the "
        "result so far by exp(old − new), and add `jnp.exp(scores - new[:, None]) @ values`.",
    ],
    values=[
        Values(
            _cases,
            _attend,
            call=_from_arrays,
            shown="streamed_attention(queries, lambda i: (keys[i], values[i]), len(keys))",
            think="For each query, one softmax runs over the keys of all the chunks together. Before the "
            "first chunk Z is 0, so log Z is −∞.",
            mistakes=[
                Mistake(
                    lambda *arrays: _each_chunk(*arrays).mean(axis=0),
                    "That is the plain mean of the chunks' results. A chunk with higher scores must count "
                    "for more.",
                ),
                Mistake(
                    lambda *arrays: _each_chunk(*arrays).sum(axis=0),
                    "That is the sum of the chunks' results. The weights must add up to 1 over all the "
                    "chunks.",
                ),
                Mistake(
                    _never_rescaled,
                    "When the largest score rises, what you have added up so far must be scaled down to "
                    "match.",
                ),
                Mistake(
                    lambda queries, keys, values: _attend(queries * np.sqrt(queries.shape[1]), keys, values),
                    "These scores were not scaled. Divide them by √d before the softmax.",
                ),
            ],
        )
    ],
    techniques=[
        constant_size(
            "chunks",
            lambda n: [floats(2, 4), floats(n, 3, 4), floats(n, 3, 4)],
            call=_from_arrays,
            think="Call `load` inside `jax.lax.scan` or `jax.lax.fori_loop`.",
        ),
        no_large_intermediate(
            "an array of a million entries or more",
            lambda: [floats(32, 16), floats(256, 16)],
            elements=1_000_000,
            call=_from_one_chunk,
            think="Neither all the keys nor all the scores fit. Finish with each chunk before you load the "
            "next.",
        ),
    ],
)
