import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors = jnp.sum(weights * (xs @ w - ys) ** 2)
        return errors

    return (
        jax.lax.psum(jax.grad(loss)(jax.lax.pcast(w, "batch", to="varying")), "batch")
        / jax.lax.psum(weights.sum(), "batch")
        + w
    )
