import jax
import jax.numpy as jnp


def decode_until(step, state, token, end, limit):
    ...
