"""At the origin the root sees 1, where its derivative is finite, and the outer `where` multiplies that
derivative by 0. Anywhere else, both let the plain formula through untouched.
"""

import jax.numpy as jnp


def safe_norm(x):
    squared = jnp.sum(x**2)
    zero = squared == 0
    return jnp.where(zero, 0, jnp.sqrt(jnp.where(zero, 1, squared)))
