import jax
import jax.numpy as jnp


def slopes_at(f, xs):
    return jnp.diag(jax.jacfwd(jax.vmap(f))(xs))
