"""Levenberg–Marquardt on a flat vector, with geodesic acceleration (Transtrum and Sethna, 2012).

It compares lengths and ratios, and never sums of squares, which underflow in small units.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import lax

from ._small_qr import factorise, lengths, nonzero

RUNNING, CONVERGED, OUT_OF_STEPS, STALLED, NOT_FINITE, UNDETERMINED, TOO_NARROW = range(-1, 6)

# A step is refused if its second-order part is more than this share of its first-order part. Such
# steps throw a parameter onto a plateau, as when a rate grows until exp(−rate · x) is 0 at every x.
MOST_BEND = 0.375
_PEEK = 0.1  # The share of a step at which the model's curvature is sampled.
_COARSEST = 1e-6  # The share of the data's spread that a model's own errors are allowed to reach.


class Problem(NamedTuple):
    """What is to be minimised, for p parameters and n residuals."""

    residuals: Callable[[jax.Array], jax.Array]
    linearise: Callable[[jax.Array], tuple[jax.Array, jax.Array]]
    """The residuals (n,), and the Jacobian with a row for each parameter (p, n)."""
    size: jax.Array
    """The length of the data, which bounds how well the residuals can be computed."""
    spread: jax.Array
    """Their length about their mean."""
    eps: float

    def rounding(self, point: jax.Array, length: jax.Array, norms: jax.Array) -> jax.Array:
        """About how far the residuals may be from exact, given their length and each Jacobian row's."""
        return self.eps * (self.size + length + jnp.sum(norms * jnp.abs(point)))


class Search(NamedTuple):
    """Where the search stands."""

    point: jax.Array
    length: jax.Array  # Of the residuals there.
    norms: jax.Array  # The length of each parameter's row of the Jacobian, a step ago.
    scales: jax.Array  # The longest that each has been.
    damping: jax.Array
    growth: jax.Array  # What a refused step multiplies the damping by. It is bold until a step succeeds.
    last_gain: jax.Array
    steps: jax.Array
    status: jax.Array


def minimise(problem: Problem, start: jax.Array, max_steps: int) -> Search:
    """Search from `start` for the least sum of squared residuals.

    Damping needs a unit for each parameter. The first search takes it from the parameter's effect on the
    residuals, which suits any start but lets a parameter with little effect run away. If that fails, a
    second takes it from the parameter's size at the start. Neither depends on the caller's units. If the
    start was many orders of magnitude out, both are out of date, so a third goes on with fresh ones.
    """
    length, norms = map(lengths, problem.linearise(start))
    one, steps = jnp.ones((), start.dtype), jnp.int32(0)
    first = Search(start, length, norms, norms, 0.01 * one, 8 * one, jnp.inf * one, steps, jnp.int32(RUNNING))
    by_size = length / jnp.abs(start)

    def attempt(state: tuple[jax.Array, Search]) -> tuple[jax.Array, Search]:
        tries, best = state
        fixed = jnp.where((tries == 1) & jnp.isfinite(by_size), by_size, 0)
        limit = jnp.where(tries == 0, (max_steps + 1) // 2, max_steps)
        # Under `vmap`, a fit that has converged goes through the second attempt too, and must not prolong it.
        status = jnp.where(best.status == CONVERGED, best.status, RUNNING)
        onward = first._replace(point=best.point, length=best.length, norms=best.norms, scales=best.norms)
        begin = jax.tree.map(lambda new, old: jnp.where(tries < 2, old, new), onward, first)
        found = _descend(problem, begin._replace(steps=best.steps, status=status), fixed, limit)
        better = (tries == 0) | (found.status == CONVERGED) | (found.length < best.length)
        kept = jax.tree.map(lambda new, old: jnp.where(better, new, old), found, best)
        return tries + 1, kept._replace(steps=found.steps)

    def has_hope(state: tuple[jax.Array, Search]) -> jax.Array:
        tries, best = state
        has_come_far = (best.status == STALLED) & (best.length < 1e-6 * length)
        return (best.status != CONVERGED) & (tries < 2 + has_come_far)

    return lax.while_loop(has_hope, attempt, (steps, first))[1]


def _descend(problem: Problem, first: Search, fixed: jax.Array, limit: jax.Array) -> Search:
    """One search, with the scales in `fixed`, or the Jacobian's where that is 0."""
    eps = problem.eps

    def step(search: Search) -> Search:
        point, damping = search.point, search.damping
        raw, jacobian = problem.linearise(point)
        # From here on, residuals are in units of their own length, or of the data's rounding if that is more.
        unit = nonzero(jnp.maximum(search.length, eps * problem.size))
        misses, length, spread, count = raw / unit, search.length / unit, problem.spread / unit, len(raw)
        # Forming JᵀJ would square the condition number, and lose half of the digits.
        plain = factorise([row / norm for row, norm in zip(jacobian, nonzero(search.norms), strict=True)])
        r = jnp.asarray(plain.r)
        norms = jnp.sqrt(jnp.sum(r * r, axis=0)) * nonzero(search.norms)
        scales = jnp.maximum(search.scales, norms)
        units = jnp.where(fixed > 0, fixed, nonzero(scales))
        r = r * (nonzero(search.norms) / units)
        damped = factorise(jnp.hstack([r.T, jnp.sqrt(damping) * jnp.eye(len(r), dtype=r.dtype)]))

        def damped_solve(projected: jax.Array) -> jax.Array:
            return -damped.solve(damped.project(jnp.pad(projected, (0, len(r)))))

        def residuals_after(move: jax.Array) -> jax.Array:
            return problem.residuals(point + move * (unit / units)) / unit

        # `gain` is the fall that an undamped step promises, and `noise` the least that rounding lets us see.
        projected = jnp.asarray(plain.project(misses))
        gain, rounding = jnp.sum(projected**2), problem.rounding(point, search.length, norms) / unit
        noise = 8 * (length + rounding) * rounding / count**0.5

        # The curvature comes from one more value, since a model need not have a second derivative.
        velocity = damped_solve(projected)
        straight = jnp.sum(r * velocity, axis=1)
        peeked = jnp.asarray(plain.project(residuals_after(_PEEK * velocity) - misses))
        curve = peeked - _PEEK * straight
        visible = jnp.sum(curve**2) > 4 * rounding**2 + (_COARSEST * spread) ** 2
        bend = jnp.where(visible, damped_solve(curve / _PEEK**2), 0)
        trial_misses = residuals_after(velocity + bend)
        fall = jnp.sum((misses - trial_misses) * (misses + trial_misses))

        # Below the noise the steps are still good, though the sum cannot show it. Go on while they shrink.
        polishing = gain <= noise
        # A ten-billionth of a standard error is near enough.
        is_exact = gain * count <= jnp.maximum(rounding / 4, 1e-10 * length) ** 2
        polished = polishing & ((jnp.sqrt(gain) * unit >= search.last_gain) | is_exact)
        bent, speed = jnp.sum(bend**2), jnp.sum(velocity**2)
        gentle, relief = bent <= MOST_BEND**2 * speed, jnp.where(bent <= 0.01 * speed, 10, 3)
        accept = gentle & (fall > jnp.where(polishing, -noise, 0))
        stuck, spent = damping > 1 / eps, search.steps >= limit
        # A model that loses digits of its own, as an ODE solver does, sticks early. It will do to be within a
        # hundredth of a standard error, or for exact data within a few millionths of their spread.
        near = gain <= 1e-4 * length**2 / count + ((_COARSEST + 300 * eps) * spread) ** 2
        status = jnp.where(
            ~jnp.isfinite(gain) | ~jnp.isfinite(noise),
            NOT_FINITE,
            jnp.where(
                polished | polishing & spent | stuck & near,
                CONVERGED,
                jnp.where(stuck, STALLED, jnp.where(spent, OUT_OF_STEPS, RUNNING)),
            ),
        ).astype(jnp.int32)
        going = status == RUNNING
        return Search(
            point=jnp.where(going & accept, point + (velocity + bend) * (unit / units), point),
            length=jnp.where(going & accept, jnp.sqrt(jnp.sum(trial_misses**2)) * unit, search.length),
            norms=norms,
            scales=scales,
            damping=jnp.where(accept, jnp.maximum(damping / relief, eps**2), damping * search.growth),
            growth=jnp.where(accept, 2, search.growth),
            last_gain=jnp.sqrt(gain) * unit,
            steps=search.steps + going,
            status=status,
        )

    return lax.while_loop(lambda search: search.status == RUNNING, step, first)
