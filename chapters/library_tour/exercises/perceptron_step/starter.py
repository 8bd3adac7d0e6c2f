import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    guess = jnp.argmax(params["W"] @ pixels + params["b"])
    signs = jax.ops.index_update(jnp.zeros_like(params["b"]), label, 1.0)
    signs = jax.ops.index_add(signs, guess, -1.0)
    change = {"W": jnp.outer(signs, pixels), "b": signs}
    moved = jax.tree_multimap(jnp.add, params, change)
    return jax.tree_map(lambda p: jnp.clip(p, a_min=-3, a_max=3), moved)
