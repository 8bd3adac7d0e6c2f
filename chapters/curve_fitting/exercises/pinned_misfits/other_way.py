"""Keep all p parameters, and let `where` make one column zero. A 1 on the diagonal then keeps the equations
solvable.
"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="residuals")
def pinned_misfits(residuals, params, index, values):
    pinned = jnp.arange(len(params)) == index

    def misfit(value):
        def held(point):
            return residuals(jnp.where(pinned, value, point))

        def step(point, _):
            J = jax.jacfwd(held)(point)
            return point - jnp.linalg.solve(J.T @ J + jnp.diag(pinned), J.T @ held(point)), None

        return jnp.sum(held(jax.lax.scan(step, params, length=3)[0]) ** 2)

    return jax.vmap(misfit)(values)
