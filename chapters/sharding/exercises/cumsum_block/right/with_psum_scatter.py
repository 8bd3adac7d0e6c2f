import jax
import jax.numpy as jnp


def cumsum_block(block):
    later = jnp.arange(jax.lax.axis_size("batch")) > jax.lax.axis_index("batch")
    return block.cumsum() + jax.lax.psum_scatter(later * block.sum(), "batch")
