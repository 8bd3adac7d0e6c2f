"""All the trials share one Jacobian, which is the costly part. `argmin` would choose a NaN, so those become
infinite first. If every trial is NaN, the last comparison is false, and `params` stays.
"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="residuals")
def best_trial(residuals, params, dampings):
    r, J = residuals(params), jax.jacfwd(residuals)(params)
    normal = J.T @ J

    def attempt(damping):
        trial = params + jnp.linalg.solve(normal + damping * jnp.diag(jnp.diag(normal)), -J.T @ r)
        return trial, jnp.sum(residuals(trial) ** 2)

    trials, misfits = jax.vmap(attempt)(dampings)
    winner = jnp.where(jnp.isnan(misfits), jnp.inf, misfits).argmin()
    return jnp.where(misfits[winner] < r @ r, trials[winner], params)
