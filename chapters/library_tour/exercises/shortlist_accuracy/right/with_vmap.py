import jax
import jax.numpy as jnp


def shortlist_accuracy(s, y, k):
    return jax.vmap(jnp.isin)(y, s.argsort()[:, -k:]).mean()
