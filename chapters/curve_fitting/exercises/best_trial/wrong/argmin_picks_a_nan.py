"""WrongValues: What does your way of choosing do with a NaN?"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def best_trial(residuals, params, dampings):
    r, J = residuals(params), jax.jacfwd(residuals)(params)
    A = J.T @ J
    trials = jax.vmap(lambda d: params - jnp.linalg.solve(A + d * jnp.diag(jnp.diag(A)), J.T @ r))(dampings)
    misfits = jax.vmap(lambda p: jnp.sum(residuals(p) ** 2))(trials)
    i = jnp.argmin(misfits)
    return jnp.where(misfits[i] < r @ r, trials[i], params)
