"""ProgramGrows: over = layers"""

import jax.numpy as jnp


def layer_history(blocks, xs, keep):
    history = [xs]
    for weight, bias, kept in zip(blocks["weight"], blocks["bias"], keep):
        xs = jnp.where(kept, xs + jnp.tanh(xs @ weight + bias), xs)
        history.append(xs)
    return jnp.stack(history)
