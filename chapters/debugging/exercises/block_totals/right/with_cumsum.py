import jax.numpy as jnp


def block_totals(flows, width):
    ends = jnp.minimum(jnp.arange(0, len(flows), width) + width, len(flows))
    return jnp.diff(jnp.cumsum(flows)[ends - 1], prepend=0)
