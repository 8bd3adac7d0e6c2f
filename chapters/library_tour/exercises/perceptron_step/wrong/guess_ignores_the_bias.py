"""WrongValues: `b` decides the guess"""

import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    guess = jnp.argmax(params["W"] @ pixels)
    signs = jnp.zeros_like(params["b"]).at[label].set(1.0).at[guess].add(-1.0)
    change = {"W": jnp.outer(signs, pixels), "b": signs}
    return jax.tree.map(lambda p, d: jnp.clip(p + d, -3, 3), params, change)
