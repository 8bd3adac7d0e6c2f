"""Follow the Numba loop line by line, and carry the whole array. The compiler updates it in place."""

import jax
import jax.numpy as jnp


def hold_spikes(samples, jump):
    def repair(t, samples):
        spike = jnp.abs(samples[t] - samples[t - 1]) > jump
        return samples.at[t].set(jnp.where(spike, samples[t - 1], samples[t]))

    return jax.lax.fori_loop(1, len(samples), repair, samples)
