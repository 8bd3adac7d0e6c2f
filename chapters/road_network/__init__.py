"""The Laplacian, PageRank and effective resistance of any graph, with no dense matrix.

A graph is `edges`, integers of shape (m, 2) that name nodes from 0 to n − 1, and `weights`, of shape (m,) or
one number for all, finite and not negative. Repeated edges add up. Under `jit`, n is static and the arrays
may be traced. A value that would be a ValueError cannot raise once it is traced, so it makes the result NaN.
"""

import math
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.sparse import BCOO
from numpy.typing import ArrayLike

from .._shared.arguments import as_count, is_traced
from .._shared.precision import ADVICE, as_real, is_wide, on_host, unit_of
from .._shared.sums import summation
from ._resistance import solve_resistance

__all__ = ["effective_resistance", "laplacian", "pagerank"]


def laplacian(edges: ArrayLike, n: int, weights: ArrayLike = 1.0) -> BCOO:
    """The (n, n) matrix whose product with x is, at each node, the sum of weight × (x here − x there).

    List each two-way edge once. An edge from a node to itself counts for nothing. It stores n + 2m entries.

    >>> laplacian([[0, 1], [1, 2]], 3, [1.0, 2.0]).todense().tolist()
    [[1.0, -1.0, 0.0], [-1.0, 3.0, -2.0], [0.0, -2.0, 2.0]]
    """
    n = as_count("n", n, least=1)
    edges, weights, valid = _graph(edges, n, weights)
    return _laplacian(edges, weights, valid, n)


def pagerank(
    edges: ArrayLike,
    n: int,
    weights: ArrayLike = 1.0,
    *,
    damping: float = 0.85,
    restart: ArrayLike = 1.0,
    directed: bool = False,
) -> jax.Array:
    """The share of its time that a random walker spends at each node: shape (n,), summing to 1.

    With probability `damping` the walker takes an edge, chosen in proportion to `weights`. Otherwise, and
    always at a dead end, it jumps to a node chosen in proportion to `restart`, of shape (n,) or one number.
    Edges are two-way, unless `directed` makes each lead from its first node to its second.

    `damping` is static, because it sets the number of steps: enough to converge on any graph, which is
    about 100 at the default in float32. The result is differentiable in `weights` and `restart`.

    >>> [round(rank, 3) for rank in pagerank([[0, 1], [1, 2]], 3, damping=0.5).tolist()]
    [0.278, 0.444, 0.278]
    """
    n, vanishing = as_count("n", n, least=1), _vanishing(weights)
    edges, weights, valid = _graph(edges, n, weights)
    if vanishing.any() and not is_traced((edges, weights)):
        leaving = np.asarray(edges)[:, : 1 if directed else 2]
        if np.setdiff1d(leaving[vanishing], leaving[np.asarray(weights) > 1e-30]).size:
            raise ValueError(f"All the weights at some node are too small for {weights.dtype}. {ADVICE}")
    if not 0 <= (damping := _as_setting("damping", damping)) < 1:
        raise ValueError(f"damping must be at least 0 and less than 1, got {damping}.")
    restart, valid_restart = _amounts("restart", restart, n, "node")
    if not is_traced(restart) and not np.any(np.asarray(restart)):
        raise ValueError("restart is 0 at every node, so the walker has nowhere to jump to.")
    return _pagerank(edges, weights, restart, valid & valid_restart, damping, bool(directed))


def effective_resistance(
    edges: ArrayLike,
    n: int,
    source: ArrayLike,
    target: ArrayLike,
    weights: ArrayLike = 1.0,
    *,
    tol: float | None = None,
    max_steps: int | None = None,
) -> jax.Array:
    """The voltage that drives a unit current from `source` to `target`, if `weights` are conductances.

    List each two-way edge once. A weight of 0 closes its edge, and the result is infinite if no path is left.

    The solve has converged if the current that is unaccounted for, summed over the nodes, is at most `tol`.
    That also bounds the result's relative error. `tol` defaults to 1e-3 in float32 and 1e-8 in float64,
    and `max_steps` to 10n + 100. A solve that fails is a RuntimeError, or NaN if it is traced.

    It has first derivatives in `weights`, at no further solve. They are NaN unless the result is finite.

    >>> square = [[0, 1], [1, 2], [2, 3], [3, 0]]
    >>> round(float(effective_resistance(square, 4, 0, 1)), 4)
    0.75
    >>> float(effective_resistance(square, 4, 0, 1, [0, 1, 0, 1]))
    inf
    """
    n, vanishing = as_count("n", n, least=1), _vanishing(weights)
    edges, weights, valid = _graph(edges, n, weights)
    ends = []
    for name, node in (("source", source), ("target", target)):
        if np.shape(node):
            raise ValueError(
                f"Expected `{name}` to be one node, got shape {np.shape(node)}. Use vmap for many."
            )
        end, inside = _nodes(name, node, n)
        ends.append(end)
        valid &= inside
    if tol is None:
        tol = 1e-8 if weights.dtype == np.float64 else 1e-3
    if not 0 < (tol := _as_setting("tol", tol)) < 1:
        raise ValueError(f"tol must be between 0 and 1, got {tol}.")
    max_steps = 10 * n + 100 if max_steps is None else as_count("max_steps", max_steps, least=1)

    unit = unit_of(weights)
    result = solve_resistance(n, tol, max_steps, edges, jnp.stack(ends), weights / unit, valid) / unit
    if not is_traced(result) and np.isinf(result) and vanishing.any():
        raise ValueError(f"Some weights are too small for {weights.dtype}, and no path is left. {ADVICE}")
    if not is_traced(result) and np.isnan(result):
        raise RuntimeError(
            f"The solve did not reach tol = {tol:g} in {weights.dtype}, with max_steps = {max_steps:,}. "
            "Raise either, or use float64, which is the cure if the weights span many powers of ten."
        )
    return result


@partial(jax.jit, static_argnames="n")
def _laplacian(edges: jax.Array, weights: jax.Array, valid: jax.Array, n: int) -> BCOO:
    a, b = edges.T
    weights = jnp.where(a == b, 0, weights)
    totals = summation(edges.ravel(), n)(weights.repeat(2))
    diagonal = jnp.arange(n, dtype=edges.dtype)[:, None].repeat(2, axis=1)
    data = jnp.concatenate([totals, -weights, -weights]) * jnp.where(valid, 1, jnp.nan)
    return BCOO((data, jnp.concatenate([diagonal, edges, edges[:, ::-1]])), shape=(n, n))


@partial(jax.jit, static_argnames=["damping", "directed"])
def _pagerank(
    edges: jax.Array, weights: jax.Array, restart: jax.Array, valid: jax.Array, damping: float, directed: bool
) -> jax.Array:
    if not directed:  # A loop is the same edge in both directions, so it is not doubled.
        weights = jnp.concatenate([weights, jnp.where(edges[:, 0] == edges[:, 1], 0, weights)])
        edges = jnp.concatenate([edges, edges[:, ::-1]])
    restart, weights = restart / unit_of(restart), weights / jnp.where(unit_of(weights) > 2.0**64, 2.0**32, 1)
    restart = (restart / restart.sum()).astype(jnp.result_type(restart, weights))
    tails, heads = edges.T
    totals, arriving = summation(tails, len(restart))(weights), summation(heads, len(restart))
    chances = damping * (weights / jnp.where(totals > 0, totals, 1)[tails])

    # The error shrinks by `damping` or more at every step, whatever the graph.
    steps = math.ceil(math.log(jnp.finfo(restart.dtype).eps, damping)) if damping else 1

    def iterate(multiply: Any, b: jax.Array) -> jax.Array:
        return jax.lax.fori_loop(0, steps, lambda _, x: x + (b - multiply(x)), b)

    # The visits between one jump and the next. As a linear solve, their gradient saves nothing for each step.
    visits = jax.lax.custom_linear_solve(
        lambda x: x - arriving(chances * x[tails]), restart, iterate, iterate
    )
    return jnp.asarray(visits / visits.sum() * jnp.where(valid, 1, jnp.nan))


def _graph(edges: Any, n: int, weights: ArrayLike) -> tuple[jax.Array, jax.Array, jax.Array]:
    """The edges, a weight for each, and whether those that are traced are valid."""
    nodes, inside = _nodes("edges", edges, n)
    if nodes.shape == (0,):
        nodes = nodes.reshape(0, 2)
    if nodes.ndim != 2 or nodes.shape[1] != 2:
        raise ValueError(
            f"Expected `edges` to have shape (m, 2), a pair of nodes in each row, got {nodes.shape}."
        )
    amounts, valid = _amounts("weights", weights, len(nodes), "edge")
    return nodes, amounts, inside & valid


def _nodes(name: str, nodes: Any, n: int) -> tuple[jax.Array, jax.Array]:
    traced = is_traced(nodes)
    array = jnp.asarray(nodes) if traced else np.asarray(nodes)
    if array.size and array.dtype.kind not in "iu":  # NumPy makes an empty list float.
        raise TypeError(f"Expected `{name}` to hold integers, got {array.dtype}.")
    if traced and array.dtype.itemsize < 4:  # A short integer cannot be compared with a large n.
        array = array.astype(np.int32)
    inside = (array >= 0) & (array < n)
    if not traced and not inside.all():
        raise ValueError(f"`{name}` names node {array[~inside][0]}, but the nodes are 0 to {n - 1}.")
    return jnp.asarray(array.astype(np.int32)), jnp.asarray(inside.all())


def _amounts(name: str, amounts: ArrayLike, count: int, each: str) -> tuple[jax.Array, jax.Array]:
    array = as_real(name, amounts)
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"Expected `{name}` to be one number, or one for each {each}, ({count},), got {array.shape}."
        )
    array = jnp.broadcast_to(array.astype(jnp.promote_types(array.dtype, np.float32)), (count,))
    valid = (array >= 0) & (array < jnp.inf)
    if not is_traced(amounts):
        given = np.ravel(np.asarray(amounts, np.float64))  # Under jit, `array` is traced even so.
        if (bad := np.flatnonzero(~(np.isfinite(given) & (given >= 0)))).size:
            raise ValueError(
                f"`{name}` must be finite and not negative, but {each} {bad[0]} has {given[bad[0]]}."
            )
    return array, valid.all()


def _vanishing(weights: Any) -> np.ndarray:
    """Which weights are not 0, but will be in JAX."""
    given = on_host(weights)
    if not is_wide(given) or given.dtype.kind != "f":
        return np.zeros((), bool)
    return (given > 0) & (given < np.finfo(np.float32).tiny)


def _as_setting(name: str, value: float) -> float:
    if is_traced(value):
        raise TypeError(f"{name} must be static under jit, but it is traced.")
    return float(value)
