"""Raised: Python cannot branch"""

import jax
import jax.numpy as jnp


def layer_history(blocks, xs, keep):
    def step(xs, layer):
        block, kept = layer
        if kept:
            xs = xs + jnp.tanh(xs @ block["weight"] + block["bias"])
        return xs, xs

    return jnp.concatenate([xs[None], jax.lax.scan(step, xs, (blocks, keep))[1]])
