import jax.numpy as jnp


def gappy_misfit(levels, readings):
    return jnp.nanmean((levels - readings) ** 2)
