"""BFGS minimises an objective that factorises and solves a small system."""

import jax.numpy as jnp
from jax.scipy.linalg import cho_factor, cho_solve
from jax.scipy.optimize import minimize


def fixed():
    def objective(p, cov):
        r = p - jnp.array([1.0, -2.0])
        return r @ cho_solve(cho_factor(cov), r)

    def fit(cov):
        return minimize(objective, jnp.zeros(2), args=(cov,), method="BFGS").x

    return fit, (jnp.array([[2.0, 0.3], [0.3, 1.0]]),)
