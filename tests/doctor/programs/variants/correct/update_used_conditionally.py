"""An update is computed on every step and kept only when it fits the budget."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.jit
    def pack(weights):
        def consider(i, chosen):
            trial = chosen.at[i].set(1.0)
            return jnp.where(trial @ weights <= 6, trial, chosen)

        return lax.fori_loop(0, weights.size, consider, jnp.zeros_like(weights))

    return pack, (jnp.array([4.0, 5.0, 2.0, 3.0]),)
