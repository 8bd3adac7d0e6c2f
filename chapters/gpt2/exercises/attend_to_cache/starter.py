import jax
import jax.numpy as jnp


def attend_to_cache(query, keys, values, first, last):
    ...
