"""NotFinite: still reaches the gradient"""

import jax
import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    def step(inside, outside):
        inside = inside + rate * (outside - inside)
        return inside, inside

    start = jnp.asarray(start, jnp.float32)
    _, history = jax.lax.scan(step, start, jnp.nan_to_num(outsides))
    return jnp.concatenate([start[None], history])[count]
