import jax.numpy as jnp
import numpy as np


def fixed():
    def f(x):
        return (jnp.asarray(x) > 0.3).sum(), jnp.histogram(x, 10)[0]

    return f, (np.linspace(0, 1, 11),)
