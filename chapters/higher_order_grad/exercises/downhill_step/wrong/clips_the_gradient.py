"""WrongValues: very large"""

import jax
import jax.numpy as jnp


def downhill_step(f, data, params, rate):
    (loss, residuals), gradient = jax.value_and_grad(f, argnums=1, has_aux=True)(data, params)
    return params - rate * jnp.clip(gradient, -100, 100), loss, residuals
