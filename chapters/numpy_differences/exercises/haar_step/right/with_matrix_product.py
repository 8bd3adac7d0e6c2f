import jax.numpy as jnp


def haar_step(s):
    return (s.reshape(-1, 2) @ jnp.array([[0.5, -1], [0.5, 1]])).ravel()
