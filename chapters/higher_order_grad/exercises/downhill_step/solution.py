"""`argnums=1` picks `params`, and `has_aux=True` says that only the first of f's results is to be
differentiated. The value is whatever `f` returned, so it is still a pair.
"""

import jax


def downhill_step(f, data, params, rate):
    (loss, residuals), gradient = jax.value_and_grad(f, argnums=1, has_aux=True)(data, params)
    return params - rate * gradient, loss, residuals
