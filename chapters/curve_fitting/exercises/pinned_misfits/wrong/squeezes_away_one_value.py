"""WrongShape: actual has shape ()"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="residuals")
def pinned_misfits(residuals, params, index, values):
    free = jnp.delete(jnp.arange(len(params)), index, assume_unique_indices=True)

    def step(_, point):
        J = jax.jacfwd(residuals)(point)[:, free]
        return point.at[free].add(-jnp.linalg.solve(J.T @ J, J.T @ residuals(point)))

    def misfit(value):
        r = residuals(jax.lax.fori_loop(0, 3, step, params.at[index].set(value)))[:, None]
        return r.T @ r

    return jax.vmap(misfit)(values).squeeze()
