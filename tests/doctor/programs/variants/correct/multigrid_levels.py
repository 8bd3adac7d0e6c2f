"""One jitted smoother is compiled once for each of three grid sizes, and reused."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def smooth(u):
        return u.at[1:-1].set((u[:-2] + u[2:]) / 2)

    def cycles(u):
        levels = [u, u[::2], u[::4]]
        for _ in range(10):
            levels = [smooth(level) for level in levels]
        return levels

    return cycles, (jnp.linspace(0, 1, 17) ** 2,)
