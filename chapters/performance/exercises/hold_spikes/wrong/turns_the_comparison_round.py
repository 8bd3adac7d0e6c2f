"""WrongValues: One sample is NaN"""

import jax
import jax.numpy as jnp


def hold_spikes(samples, jump):
    def step(last, row):
        kept = jnp.where(jnp.abs(row - last) <= jump, row, last)
        return kept, kept

    return jax.lax.scan(step, samples[0], samples)[1]
