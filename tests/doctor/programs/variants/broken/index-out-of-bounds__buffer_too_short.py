"""A while_loop records more steps than its buffer holds, and the later writes are dropped."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    @jax.jit
    def hailstones(n):
        def step(state):
            i, n, trail = state
            trail = trail.at[i].set(n)  # <- here
            return i + 1, jnp.where(n % 2 == 0, n // 2, 3 * n + 1), trail

        return lax.while_loop(lambda s: s[1] > 1, step, (0, n, jnp.zeros(8, int)))[2]

    return hailstones, (7,)


def fixed():
    @jax.jit
    def hailstones(n):
        def step(state):
            i, n, trail = state
            trail = trail.at[i].set(n)
            return i + 1, jnp.where(n % 2 == 0, n // 2, 3 * n + 1), trail

        return lax.while_loop(lambda s: s[1] > 1, step, (0, n, jnp.zeros(32, int)))[2]

    return hailstones, (7,)
