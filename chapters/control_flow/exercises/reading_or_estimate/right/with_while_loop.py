import jax
import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jax.lax.while_loop(jnp.isnan, lambda _: e(h), r)
