import jax.numpy as jnp


def entry_rows(p, nse):
    return jnp.repeat(jnp.arange(len(p)), jnp.diff(p, append=nse), total_repeat_length=nse)
