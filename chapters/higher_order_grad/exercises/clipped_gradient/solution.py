"""`grad` sits inside `vmap`, so the gradients stay apart until each has been clipped. The divisor is never
below `limit`, so a short gradient is unchanged and a zero one is safe.
"""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    def clipped(example):
        gradient = jax.grad(loss)(params, example)
        return gradient * limit / jnp.maximum(jnp.linalg.norm(gradient), limit)

    return jax.vmap(clipped)(examples).mean(axis=0)
