"""NotFinite: must leave no trace"""

import jax
import jax.numpy as jnp


def hold_spikes(samples, jump):
    def step(last, row):
        kept = row - (jnp.abs(row - last) > jump) * (row - last)
        return kept, kept

    return jax.lax.scan(step, samples[0], samples)[1]
