"""Raised: Unpack it"""

import jax


@jax.tree_util.register_pytree_node_class
class Scaler:
    def __init__(self, factor, mode="mul"):
        self._k, self._how = factor, mode

    def apply(self, x):
        return x * self._k if self._how == "mul" else x / self._k

    def tree_flatten(self):
        return (self._k,), self._how

    @classmethod
    def tree_unflatten(cls, mode, leaves):
        return cls(leaves, mode)
