import jax
import jax.numpy as jnp


def block_totals(flows, width):
    def total(start):
        block = jax.lax.dynamic_slice(flows, (start,), (width,))
        return block.sum()

    return jax.vmap(total)(jnp.arange(0, len(flows), width))
