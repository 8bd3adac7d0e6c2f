"""Repeat a step until every entry has settled, however small it is beside the others."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import lax


class _State(NamedTuple):
    steps: Any
    x: jax.Array
    earlier: (
        jax.Array
    )  # A point that is renewed at each power of two, so that a cycle of any length is found.
    peak: jax.Array  # Each entry's largest size so far.
    least: jax.Array  # Each entry's smallest move so far.
    most: jax.Array  # And its largest.
    last_record: Any  # The latest step at which an unsettled entry went beyond either.
    acceptable: Any
    settled: Any


def iterate(
    step: Callable[[jax.Array], jax.Array], start: jax.Array, rtol: float | None, max_steps: int
) -> jax.Array:
    """The vector at which repeating `step` settles, or NaNs."""
    eps = float(jnp.finfo(start.dtype).eps)
    tolerance = 4 * eps if rtol is None else rtol

    def keep_going(state: _State) -> jax.Array:
        return ~state.settled & (state.steps < max_steps) & jnp.isfinite(state.x).all()

    def advance(state: _State) -> _State:
        after, steps = step(state.x), state.steps + 1
        sizes, moves = jnp.abs(after), jnp.abs(after - state.x)
        peak, unsettled = jnp.maximum(state.peak, sizes), moves > tolerance * sizes
        size = jnp.maximum(
            sizes.max(), eps * jnp.abs(start).max()
        )  # A fixed point at 0 has no size of its own.
        # Rounding can trap the last digits in a cycle, which shows as a return to an earlier point.
        returned = jnp.abs(after - state.earlier).max() <= tolerance * size
        circling = returned & (moves.max() <= math.sqrt(eps) * size)
        roughly = ((moves.max() <= tolerance * size) | circling) & jnp.isfinite(size)
        # A small entry may still be on its way. If only rounding moves it, it soon sets no more records.
        record = (unsettled & ((moves < state.least) | (moves > state.most))).any()
        last_record = jnp.where(record, steps, state.last_record)
        settled = roughly & (~unsettled.any() | (steps > last_record + 10 + last_record // 4))
        vanishing = roughly & (~unsettled | (sizes <= math.sqrt(eps) * peak)).all()
        return _State(
            steps,
            after,
            jnp.where(steps & (steps - 1) == 0, after, state.earlier),
            peak,
            jnp.minimum(state.least, moves),
            jnp.maximum(state.most, moves),
            last_record,
            settled | vanishing | (roughly & (steps > last_record + 10)),
            settled,
        )

    zeros = jnp.zeros_like(start)
    end = lax.while_loop(
        keep_going, advance, _State(0, start, start, abs(start), zeros + jnp.inf, zeros, 0, False, False)
    )
    return jnp.where(end.acceptable, end.x, jnp.nan)
