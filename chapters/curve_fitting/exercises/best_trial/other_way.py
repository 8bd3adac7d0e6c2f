"""One singular value decomposition solves for every damping, and `params` enters as one more candidate."""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="residuals")
def best_trial(residuals, params, dampings):
    J = jax.jacfwd(residuals)(params)
    lengths = jnp.linalg.norm(J, axis=0)
    u, s, vt = jnp.linalg.svd(J / lengths, full_matrices=False)
    steps = -(s / (s**2 + dampings[:, None]) * (residuals(params) @ u)) @ vt / lengths
    candidates = jnp.vstack([params, params + steps])
    return candidates[jnp.nanargmin(jnp.sum(jax.vmap(residuals)(candidates) ** 2, axis=1))]
