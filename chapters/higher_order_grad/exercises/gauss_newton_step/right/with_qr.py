import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    q, r = jnp.linalg.qr(jax.jacfwd(residuals)(x))
    return x - jax.scipy.linalg.solve_triangular(r, q.T @ residuals(x))
