import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        excess = jnp.maximum(levels - brims, 0)
        passed = jnp.minimum(excess, limit)
        levels = levels - passed + jnp.pad(passed[:-1], (1, 0)) + rain
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]
