import jax.numpy as jnp
import numpy as np


def fixed():
    return lambda t: jnp.sin(t * np.pi), (np.linspace(1000, 1001, 3000),)
