import jax
import jax.numpy as jnp
from jax import random as r


def lateness_path(key, shares):
    keys = r.split(key, len(shares))

    def step(late, inputs):
        share, k = inputs
        return (share * late + r.normal(keys[k]),) * 2

    return jax.lax.scan(step, 0.0, (shares, jnp.arange(len(shares))))[1]
