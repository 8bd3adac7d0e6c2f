"""Only the spelling has changed. The old functions returned new arrays too."""

import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    guess = jnp.argmax(params["W"] @ pixels + params["b"])
    signs = jnp.zeros_like(params["b"]).at[label].set(1.0).at[guess].add(-1.0)
    change = {"W": jnp.outer(signs, pixels), "b": signs}
    moved = jax.tree.map(jnp.add, params, change)
    return jax.tree.map(lambda p: jnp.clip(p, min=-3, max=3), moved)
