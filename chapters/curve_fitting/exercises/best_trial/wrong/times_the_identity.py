"""WrongValues: times the identity"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def best_trial(residuals, params, dampings):
    r, J = residuals(params), jax.jacfwd(residuals)(params)
    A = J.T @ J
    trials = jax.vmap(lambda d: params - jnp.linalg.solve(A + d * jnp.eye(len(A)), J.T @ r))(dampings)
    misfits = jax.vmap(lambda p: jnp.sum(residuals(p) ** 2))(trials)
    i = jnp.nanargmin(misfits)
    return jnp.where(misfits[i] < r @ r, trials[i], params)
