import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        excess = jnp.maximum(levels - brims, 0)
        kept = levels - jnp.minimum(excess, limit)
        levels = kept + jnp.roll(excess, 1) + rain
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]
