"""BrokenRule: stored in float32"""

import jax
import jax.numpy as jnp


def seconds_per_call(fn, x, repeats, clock):
    finished = []
    for _ in range(repeats + 1):
        jax.block_until_ready(fn(x))
        finished.append(clock())
    return jnp.median(jnp.diff(jnp.array(finished)))
