import jax.numpy as jnp
from jax import jit


def fixed():
    def f(x):
        (i,) = jnp.nonzero(x > 0, size=4, fill_value=len(x))
        return jnp.zeros_like(x).at[i].set(jnp.log(x[i]), mode="drop")

    return jit(f), (jnp.array([1.0, -1, 2, 0]),)
