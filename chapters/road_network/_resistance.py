"""The solver behind `road_network.effective_resistance`.

It is conjugate gradients with a diagonal preconditioner, but it keeps the voltage drop along each edge in
place of the voltage at each node. A small drop is then not the difference of two large numbers, so the true
residual can be small enough, even in float32, to vouch for the result.
"""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from .._shared.sums import summation

_SETTINGS = (0, 1, 2)
_ROUNDS = 3


def _reached(n: int, edges: jax.Array, is_open: jax.Array, start: jax.Array) -> jax.Array:
    """Which nodes a path of open edges joins to `start`."""

    def spread(state: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
        before, _ = state
        after = before.at[edges].max(before[edges[:, ::-1]] & is_open[:, None])
        return after, (after != before).any()

    return jax.lax.while_loop(lambda state: state[1], spread, (jnp.arange(n) == start, jnp.array(True)))[0]


@partial(jax.custom_jvp, nondiff_argnums=_SETTINGS)
def _solve(
    n: int,
    tol: float,
    max_steps: int,
    edges: jax.Array,
    ends: jax.Array,
    weights: jax.Array,
    valid: jax.Array,
) -> tuple[jax.Array, jax.Array]:
    """The resistance, and the drop along each edge."""
    a, b = edges.T
    reached = _reached(n, edges, weights > 0, ends[0])
    solvable = valid & reached[ends[1]]
    zeros = jnp.zeros(n, weights.dtype)
    current = jnp.where(solvable, zeros.at[ends[0]].add(1).at[ends[1]].add(-1), 0)
    at_nodes = summation(edges.T.ravel(), n)
    totals = at_nodes(jnp.tile(jnp.where(a == b, 0, weights), 2))
    totals = jnp.where(totals > 0, totals, 1)

    def outflow(drops: jax.Array) -> jax.Array:
        return at_nodes(jnp.concatenate([weights * drops, -weights * drops]))

    def keep_going(state: Any) -> jax.Array:
        steps, _, residual, _ = state
        # The running residual drifts from the true one, so aim below the tolerance.
        return jnp.asarray((steps < max_steps) & (jnp.abs(residual).sum() > tol / 10))

    def step(state: Any) -> Any:
        steps, drops, residual, direction = state
        change, size = direction[a] - direction[b], jnp.sum(residual * (residual / totals))
        distance = size / jnp.sum(weights * change * change)
        residual = residual - distance * outflow(change)
        direction = residual / totals + jnp.sum(residual * (residual / totals)) / size * direction
        return steps + 1, drops + distance * change, residual, direction

    def correct(_: Any, state: Any) -> Any:
        """Solve for the current that is still unaccounted for, which removes the last round's rounding."""
        steps, drops = state
        residual = current - outflow(drops)
        residual = jnp.where(jnp.abs(residual).sum() > tol, residual, 0)
        start = steps, jnp.zeros_like(drops), residual, residual / totals
        steps, correction, _, _ = jax.lax.while_loop(keep_going, step, start)
        return steps, drops + correction

    _, drops = jax.lax.fori_loop(0, _ROUNDS, correct, (0, jnp.zeros_like(weights)))

    # Every true voltage lies between those of the two ends, so this sum bounds the relative error.
    solved = solvable & (jnp.abs(current - outflow(drops)).sum() <= tol)
    resistance = jnp.where(
        solved, jnp.sum(weights * drops * drops), jnp.where(valid & ~solvable, jnp.inf, jnp.nan)
    )
    # A closed edge to another component would carry nothing if it were opened.
    return resistance, jnp.where(solved, jnp.where(reached[a] & reached[b], drops, 0), jnp.nan)


@_solve.defjvp
def _refuse(*_: Any) -> Any:
    raise NotImplementedError("effective_resistance has first derivatives only.")


@partial(jax.custom_jvp, nondiff_argnums=_SETTINGS)
def _resistance(
    n: int,
    tol: float,
    max_steps: int,
    edges: jax.Array,
    ends: jax.Array,
    weights: jax.Array,
    valid: jax.Array,
) -> jax.Array:
    return _solve(n, tol, max_steps, edges, ends, weights, valid)[0]


@_resistance.defjvp
def _slope(n: int, tol: float, max_steps: int, primals: Any, tangents: Any) -> tuple[jax.Array, jax.Array]:
    resistance, drops = _solve(n, tol, max_steps, *primals)
    return resistance, -jnp.sum(drops**2 * tangents[2])


solve_resistance = jax.jit(_resistance, static_argnums=_SETTINGS)
