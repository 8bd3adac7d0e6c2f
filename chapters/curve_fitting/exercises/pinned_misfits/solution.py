"""Which parameters are free depends on a traced value, but how many does not, so every shape is known. The
result is called a *profile*. It shows how well the data settle a parameter, without assuming that the model
is linear in it.
"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="residuals")
def pinned_misfits(residuals, params, index, values):
    free = jnp.arange(len(params) - 1)
    free = free + (free >= index)

    def step(_, point):
        jacobian = jax.jacfwd(residuals)(point)[:, free]
        # By default, `lstsq` would ignore a direction in which the Jacobian is weak.
        return point.at[free].add(jnp.linalg.lstsq(jacobian, -residuals(point), rcond=0)[0])

    def misfit(value):
        point = jax.lax.fori_loop(0, 3, step, params.at[index].set(value))
        return jnp.sum(residuals(point) ** 2)

    return jax.vmap(misfit)(values)
