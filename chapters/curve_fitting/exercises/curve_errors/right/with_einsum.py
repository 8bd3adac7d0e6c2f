import jax
import jax.numpy as jnp


def curve_errors(model, params, covariance, x):
    g = jax.vmap(jax.grad(model), in_axes=(None, 0))(params, x)
    return jnp.sqrt(jnp.einsum("ni,ij,nj->n", g, covariance, g))
