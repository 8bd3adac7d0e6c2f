import jax.numpy as jnp


def hold_spikes(samples, jump):
    before = jnp.concatenate([samples[:1], samples[:-1]])
    return jnp.where(jnp.abs(samples - before) > jump, before, samples)
