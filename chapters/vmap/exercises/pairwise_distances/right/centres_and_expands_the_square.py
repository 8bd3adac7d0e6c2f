import jax.numpy as jnp


def pairwise_distances(xs, ys):
    xs, ys = xs - ys.mean(0), ys - ys.mean(0)
    return jnp.sqrt(jnp.maximum((xs**2).sum(1)[:, None] + (ys**2).sum(1) - 2 * xs @ ys.T, 0))
