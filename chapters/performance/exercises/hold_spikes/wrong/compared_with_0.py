"""WrongValues: compared with 0"""

import jax
import jax.numpy as jnp


def hold_spikes(samples, jump):
    def step(last, row):
        kept = jnp.where(jnp.abs(row - last) > jump, last, row)
        return kept, kept

    return jax.lax.scan(step, 0 * samples[0], samples)[1]
