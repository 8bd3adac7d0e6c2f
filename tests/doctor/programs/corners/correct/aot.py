import jax.numpy as jnp
from jax import jit


def fixed():
    c = jit(lambda x: x + 1, donate_argnums=0).lower(jnp.ones(2)).compile()
    return c, (jnp.ones(2),)
