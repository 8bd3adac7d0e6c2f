import jax
import jax.numpy as jnp


def score_entries(s, e, b):
    return jnp.stack([jax.jit(s)(jnp.float32(km), jnp.float32(b)) for km in e])
