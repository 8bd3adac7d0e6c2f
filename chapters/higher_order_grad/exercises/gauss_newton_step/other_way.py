"""The straightened problem is exactly quadratic, so one step of Newton's method solves it."""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    def straightened(step):
        value, change = jax.jvp(residuals, (x,), (step,))
        return jnp.sum((value + change) ** 2)

    zero = jnp.zeros_like(x)
    return x - jnp.linalg.solve(jax.hessian(straightened)(zero), jax.grad(straightened)(zero))
