import jax.numpy as jnp
from jax import jit


def fixed():
    def f(c):
        h = c * jnp.array([73856093, 19349663, 83492791])
        return (h[:, 0] ^ h[:, 1] ^ h[:, 2]) % 1024

    return jit(f), (jnp.array([[40, 50, 60]]),)
