import jax
import jax.numpy as jnp


class Scaler:
    def __init__(self, factor, mode="mul"):
        self._k, self._how = jnp.asarray(factor), mode

    @jax.jit
    def apply(self, x):
        return x * self._k if self._how == "mul" else x / self._k


jax.tree_util.register_pytree_node(
    Scaler, lambda s: ([s._k], s._how), lambda aux, leaves: Scaler(*leaves, aux)
)
