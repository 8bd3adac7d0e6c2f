"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    guess = jnp.argmax(jax.nn.softmax(params["W"] @ pixels + params["b"]))
    signs = jnp.zeros_like(params["b"]).at[label].set(1.0).at[guess].add(-1.0)
    change = {"W": jnp.outer(signs, pixels), "b": signs}
    return jax.tree.map(lambda p, c: jnp.clip(p + c, min=-3, max=3), params, change)
