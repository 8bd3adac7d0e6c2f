"""What several of the chapter's exercises use."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import scipy.sparse
from jax.experimental.sparse import BCOO

from jaxbook.checking import Arg, Technique, describe, floats, ints, no_large_intermediate

DENSE = "an array of dense size (a million entries or more, for 2,000 junctions and 3,000 roads)"
LONG = 1200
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


def laplacian_by_roads(edges: np.ndarray, conductances: np.ndarray, text: str = "") -> Arg:
    """A BCOO with four entries for each road, as in the lesson. The reference gets a SciPy sparse array."""
    (a, b), n = edges.T, edges.max() + 1
    w = np.round(16 * conductances) / 16  # So that float32 adds up the diagonal exactly.
    data, rows, columns = np.r_[w, -w, w, -w], np.r_[a, a, b, b], np.r_[a, b, b, a]
    matrix = BCOO((jax.device_put(data), jax.device_put(np.stack([rows, columns], axis=1))), shape=(n, n))
    summed = scipy.sparse.csr_array((data, (rows, columns)), shape=(n, n))
    return Arg(
        matrix, summed, f"a BCOO with duplicate entries that means\n{text or describe(summed.toarray())}"
    )


def long_road() -> Arg:
    """A Laplacian on which an iterative solver needs many hundreds of steps.

    The conductances are equal. Driven from the road's ends, conjugate gradients then keeps a large residual
    until its last step, so that its result hardly depends on its tolerance or on rounding.
    """
    edges = np.stack([np.arange(LONG - 1), np.arange(1, LONG)], axis=1)
    return laplacian_by_roads(edges, np.ones(LONG - 1), f"the Laplacian of {LONG:,} junctions in a row")


def solve_holding(matrix: Any, held: np.ndarray, right_side: np.ndarray) -> np.ndarray:
    """The x for which `right_side` equals x where `held` is true, and `matrix @ x` elsewhere."""
    from scipy.sparse.linalg import spsolve  # Slow to import.

    equations = scipy.sparse.csr_array(matrix).multiply(~held[:, None]) + scipy.sparse.diags(1.0 * held)
    return spsolve(equations.tocsr(), right_side)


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
