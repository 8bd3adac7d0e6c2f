"""Record each layer's input, and append the final carry. With `cond`, a skipped layer is not computed at all.
"""

import jax
import jax.numpy as jnp


def layer_history(blocks, xs, keep):
    def step(xs, layer):
        weight, bias, kept = layer
        return jax.lax.cond(kept, lambda: xs + jnp.tanh(xs @ weight + bias), lambda: xs), xs

    last, before = jax.lax.scan(step, xs, (blocks["weight"], blocks["bias"], keep))
    return jnp.concatenate([before, last[None]])
