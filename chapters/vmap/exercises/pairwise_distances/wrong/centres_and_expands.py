"""WrongValues: two tight groups"""

import jax.numpy as jnp


def pairwise_distances(xs, ys):
    centre = jnp.concatenate([xs, ys]).mean(0)
    xs, ys = xs - centre, ys - centre
    squares = (xs**2).sum(1)[:, None] + (ys**2).sum(1) - 2 * xs @ ys.T
    return jnp.sqrt(jnp.maximum(squares, 0))
