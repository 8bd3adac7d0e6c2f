import jax
import jax.numpy as jnp


def best_matches(q, g):
    return jnp.einsum("nd,md->nm", q, g, out_sharding=jax.P("batch")).max(1)
