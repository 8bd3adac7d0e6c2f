import jax
import jax.numpy as jnp
from jax import grad


def fixed():
    return grad(grad(lambda x: jnp.abs(x) + jax.nn.relu(x))), (1.0,)
