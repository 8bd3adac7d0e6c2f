import jax.numpy as jnp
from jax.experimental.sparse import BCSR


def entry_rows(p, nse):
    return BCSR((jnp.ones(nse), jnp.zeros(nse, p.dtype), p), shape=(len(p) - 1, 1)).to_bcoo().indices[:, 0]
