"""WrongValues: very large"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def best_trial(residuals, params, dampings):
    r, J = residuals(params), jax.jacfwd(residuals)(params)
    A = J.T @ J
    trials = jax.vmap(lambda d: params - jnp.linalg.solve(A + d * jnp.diag(jnp.diag(A)), J.T @ r))(dampings)
    losses = jnp.sum(jax.vmap(residuals)(trials) ** 2, axis=1)
    i = jnp.nan_to_num(losses, nan=1e10).argmin()
    return jnp.where(losses[i] < r @ r, trials[i], params)
