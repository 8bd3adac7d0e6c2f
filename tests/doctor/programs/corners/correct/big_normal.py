import jax.numpy as jnp
import numpy as np


def fixed():
    return lambda x: jnp.mean(x - x.mean()), (np.random.default_rng(0).normal(size=100000),)
