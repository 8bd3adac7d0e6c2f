"""ProgramGrows: over = points of `xs`"""

import jax.numpy as jnp


def pairwise_distances(x, y):
    return jnp.array([[jnp.linalg.norm(a - b) for b in y] for a in x])
