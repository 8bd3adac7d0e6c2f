"""WrongValues: the gradient is tiny"""

import jax
import jax.numpy as jnp


def downhill_step(f, data, params, rate):
    (loss, residuals), gradient = jax.value_and_grad(f, argnums=1, has_aux=True)(data, params)
    return jnp.where(jnp.allclose(gradient, 0), params, params - rate * gradient), loss, residuals
