"""WrongShape: one point"""

import jax
import jax.numpy as jnp


def curve_errors(model, params, covariance, x):
    rows = jax.jacfwd(model)(params, x)[:, None, :]
    return jnp.sqrt(rows @ covariance @ rows.mT).squeeze()
