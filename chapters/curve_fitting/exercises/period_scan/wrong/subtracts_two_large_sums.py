"""WrongValues: large, and close together"""

import jax
import jax.numpy as jnp


@jax.jit
def period_scan(t, y, periods):
    known = ~jnp.isnan(y)
    y = jnp.nan_to_num(y)

    def lowest(period):
        angle = 2 * jnp.pi * t / period
        X = jnp.stack([jnp.ones_like(t), jnp.sin(angle), jnp.cos(angle)], axis=1) * known[:, None]
        return y @ y - jnp.linalg.solve(X.T @ X, X.T @ y) @ (X.T @ y)

    return jax.vmap(lowest)(periods)
