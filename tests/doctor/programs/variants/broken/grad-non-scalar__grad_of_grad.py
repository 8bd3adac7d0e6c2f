"""Applying grad twice to a function of a vector does not give its Hessian."""

import jax
import jax.numpy as jnp
from jax import grad

KIND = "grad-non-scalar"
SILENT = False


def broken():
    def bowl(p):
        return p[0] ** 2 + 3 * p[1] ** 2 + p[0] * p[1]

    def newton(p):
        curvature = grad(grad(bowl))(p)  # <- here
        return p - jnp.linalg.solve(curvature, grad(bowl)(p))

    return newton, (jnp.array([1.0, 2.0]),)


def fixed():
    def bowl(p):
        return p[0] ** 2 + 3 * p[1] ** 2 + p[0] * p[1]

    def newton(p):
        curvature = jax.jacfwd(grad(bowl))(p)
        return p - jnp.linalg.solve(curvature, grad(bowl)(p))

    return newton, (jnp.array([1.0, 2.0]),)
