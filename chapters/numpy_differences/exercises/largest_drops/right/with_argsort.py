import jax
import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.argsort(-volumes, stable=True)
    rank = jax.ops.segment_min(jnp.arange(len(cells)), cells[order], n)
    return order.at[rank].get(mode="fill", fill_value=-1)
