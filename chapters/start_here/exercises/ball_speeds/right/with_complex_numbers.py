import jax.numpy as jnp


def ball_speeds(v):
    return jnp.abs(v[:, 0] + 1j * v[:, 1])
