"""WrongValues: less `rate` times"""

import jax


def downhill_step(f, data, params, rate):
    (loss, residuals), gradient = jax.value_and_grad(f, argnums=1, has_aux=True)(data, params)
    return params - gradient, loss, residuals
