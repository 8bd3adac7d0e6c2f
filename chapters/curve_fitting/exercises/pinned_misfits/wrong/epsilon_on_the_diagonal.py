"""WrongValues: very small"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def pinned_misfits(residuals, params, index, values):
    free = jnp.arange(len(params)) != index

    def step(_, point):
        J, r = jax.jacfwd(residuals)(point) * free, residuals(point)
        return point - jnp.linalg.solve(J.T @ J + 1e-8 * jnp.eye(len(point)), J.T @ r)

    def misfit(value):
        return jnp.sum(residuals(jax.lax.fori_loop(0, 3, step, params.at[index].set(value))) ** 2)

    return jax.vmap(misfit)(values)
