import jax.numpy as jnp


def block_totals(x, w):
    return x.at[jnp.arange(0, len(x), w)[:, None] + jnp.arange(w)].get(mode="fill", fill_value=0).sum(1)
