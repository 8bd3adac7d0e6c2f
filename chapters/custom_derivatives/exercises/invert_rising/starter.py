import jax
import jax.numpy as jnp


def invert_rising(f, params, y):
    def halve(_, ends):
        low, high = ends
        middle = (low + high) / 2
        below = f(middle, params) < y
        return jnp.where(below, middle, low), jnp.where(below, high, middle)

    return jax.lax.fori_loop(0, 40, halve, (0.0, 10.0))[0]
