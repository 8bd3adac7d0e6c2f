"""Give JAX two functions: one to take the object apart, and one to put it together."""

import jax


class Scaler:
    def __init__(self, factor, mode):
        self.factor, self.mode = factor, mode

    def apply(self, x):
        return x * self.factor if self.mode == "mul" else x / self.factor


jax.tree_util.register_pytree_node(
    Scaler,
    lambda scaler: ([scaler.factor], scaler.mode),
    lambda mode, leaves: Scaler(leaves[0], mode),
)
