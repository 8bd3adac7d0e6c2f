"""UsesCallback"""

import jax
import jax.numpy as jnp
import numpy as np


class Scaler:
    def __init__(self, factor, mode="mul"):
        self._k, self._how = factor, mode

    def apply(self, x):
        return (
            jax.pure_callback(np.multiply, jax.eval_shape(jnp.multiply, x, self._k), x, self._k)
            if self._how == "mul"
            else x / self._k
        )


jax.tree_util.register_pytree_node(
    Scaler, lambda s: ([s._k], s._how), lambda aux, leaves: Scaler(*leaves, aux)
)
