import jax
import jax.numpy as jnp


def entry_rows(p, nse):
    return jax.lax.fori_loop(1, len(p), lambda i, rows: rows + (jnp.arange(nse) >= p[i]), jnp.zeros(nse, int))
