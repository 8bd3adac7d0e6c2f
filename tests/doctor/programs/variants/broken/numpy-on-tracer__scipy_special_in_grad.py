"""A likelihood calls SciPy's gammaln on the parameter."""

import jax
import jax.numpy as jnp

KIND = "numpy-on-tracer"
SILENT = False


def broken():
    from scipy import special

    def log_likelihood(shape, waits):
        normaliser = special.gammaln(shape)  # <- here
        return jnp.sum((shape - 1) * jnp.log(waits) - waits - normaliser)

    return jax.value_and_grad(log_likelihood), (2.0, jnp.array([1.0, 2.5]))


def fixed():
    from jax.scipy import special

    def log_likelihood(shape, waits):
        normaliser = special.gammaln(shape)
        return jnp.sum((shape - 1) * jnp.log(waits) - waits - normaliser)

    return jax.value_and_grad(log_likelihood), (2.0, jnp.array([1.0, 2.5]))
