"""WrongShape: before the first layer is missing"""

import jax
import jax.numpy as jnp


def layer_history(blocks, xs, keep):
    def step(xs, layer):
        block, kept = layer
        xs = jnp.where(kept, xs + jnp.tanh(xs @ block["weight"] + block["bias"]), xs)
        return xs, xs

    return jax.lax.scan(step, xs, (blocks, keep))[1]
