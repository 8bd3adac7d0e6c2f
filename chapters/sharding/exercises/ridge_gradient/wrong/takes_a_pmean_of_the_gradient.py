"""WrongValues: a `pmean` of it changes nothing"""

# This would be right under a named `vmap`, where `grad` adds nothing up.
import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors, total, penalty = jnp.sum(weights * (xs @ w - ys) ** 2), weights.sum(), w @ w / 2
        return errors / total + penalty

    return jax.lax.pmean(jax.grad(loss)(w), "batch")
