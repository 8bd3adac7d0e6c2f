import jax
import jax.numpy as jnp
from jax import vmap


def fixed():
    return vmap(lambda k: jax.random.dirichlet(k, jnp.ones(3))), (jax.random.split(jax.random.key(0), 3),)
