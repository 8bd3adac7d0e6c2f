import jax
import jax.numpy as jnp


def zeros_from_shapes(shapes):
    return jax.tree.map(jnp.zeros, shapes)
