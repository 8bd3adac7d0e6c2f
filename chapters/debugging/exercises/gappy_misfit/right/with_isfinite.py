import jax.numpy as jnp


def gappy_misfit(x, r):
    return jnp.sum((x - jnp.where(jnp.isnan(r), x, r)) ** 2) / jnp.isfinite(r).sum()
