"""WrongShape: or `data`"""

import jax


def downhill_step(f, data, params, rate):
    (loss, residuals), gradient = jax.value_and_grad(f, argnums=0, has_aux=True)(data, params)
    return params - rate * gradient, loss, residuals
