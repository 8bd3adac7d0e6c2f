import jax
import jax.numpy as jnp


def longest_burn(burning):
    join = lambda a, b: (a[0] & b[0], jnp.where(b[0], a[1] + b[1], b[1]))
    return jax.lax.associative_scan(join, (burning, burning.astype(int)))[1].max()
