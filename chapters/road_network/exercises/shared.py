"""What several of the chapter's exercises use."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax.experimental.sparse import BCOO

from jaxbook.checking import Arg, Technique, describe, floats, ints, no_large_intermediate

DENSE = "an array of dense size (a million entries or more, for 2,000 junctions and 3,000 roads)"
TOY_EDGES = np.array([[0, 1], [1, 2], [0, 2], [2, 3]])
TOY_CONDUCTANCES = np.array([1.0, 1.0, 0.5, 2.0])


def network(rng: np.random.Generator, n: int, extra: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges and conductances of a ring through every junction, with some roads across it."""
    order = rng.permutation(n)
    across = [rng.choice(n, 2, replace=False) for _ in range(extra)]
    return np.vstack([np.stack([order, np.roll(order, 1)], axis=1), across]), rng.uniform(0.5, 2, n + extra)


def dense_laplacian(edges: np.ndarray, conductances: np.ndarray, n: int) -> np.ndarray:
    dense = np.zeros((n, n))
    for pair, conductance in zip(edges, conductances, strict=True):
        dense[np.ix_(pair, pair)] += conductance * np.array([[1, -1], [-1, 1]])
    return dense


def laplacian(edges: np.ndarray, conductances: np.ndarray) -> Arg:
    dense = dense_laplacian(edges, conductances, edges.max() + 1).astype(np.float32).astype(float)
    matrix = BCOO((jnp.array(dense[dense != 0]), jnp.array(np.argwhere(dense))), shape=dense.shape)
    return Arg(matrix, dense, f"a BCOO that means\n{describe(dense)}")


def stays_sparse(think: str, others: Callable[[], list[Any]], static: tuple[Any, ...] = ()) -> Technique:
    """The rule against dense intermediates, for an answer whose first argument is a Laplacian."""
    return no_large_intermediate(
        DENSE,
        lambda: [floats(8000), ints(8000, 2), *others()],
        elements=1_000_000,
        call=lambda answer, data, indices, *rest: answer(
            BCOO((data, indices), shape=(2000, 2000)), *rest, *static
        ),
        think=think,
    )
