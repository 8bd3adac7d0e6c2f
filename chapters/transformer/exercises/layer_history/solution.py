"""Whatever differs from layer to layer is an input of `scan`, whether it is a parameter or not. Since `keep`
is data, one compiled program serves for every choice of layers.
"""

import jax
import jax.numpy as jnp


def layer_history(blocks, xs, keep):
    def step(xs, layer):
        block, kept = layer
        xs = jnp.where(kept, xs + jnp.tanh(xs @ block["weight"] + block["bias"]), xs)
        return xs, xs

    _, after = jax.lax.scan(step, xs, (blocks, keep))
    return jnp.concatenate([xs[None], after])
