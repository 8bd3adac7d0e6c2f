import jax
import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jax.lax.fori_loop(0, jnp.isnan(r).astype(int), lambda *_: e(h), r)
