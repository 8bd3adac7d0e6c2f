"""WrongValues: Do both fields make that trip"""

import jax


class Scaler:
    def __init__(self, factor, mode="mul"):
        self._k, self._how = factor, mode

    def apply(self, x):
        return x * self._k if self._how == "mul" else x / self._k


jax.tree_util.register_pytree_node(Scaler, lambda s: ([s._k], None), lambda aux, leaves: Scaler(*leaves))
