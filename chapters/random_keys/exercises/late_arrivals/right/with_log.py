import jax.numpy as jnp
from jax import random as r


def late_arrivals(key, s, m):
    return s - m * jnp.log(r.uniform(key, s.shape))
