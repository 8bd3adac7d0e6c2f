"""WrongValues: in inches all the same"""

import jax
import jax.numpy as jnp


@jax.tree_util.register_pytree_node_class
class Tyre:
    def __init__(self, diameter):
        if isinstance(diameter, int | float):
            if diameter <= 0:
                raise ValueError("The diameter must be positive.")
            diameter = 0.0254 * diameter
        self.metres = diameter

    def speed(self, turns):
        return jnp.pi * self.metres * turns

    def tree_flatten(self):
        return [jnp.asarray(self.metres)], None

    @classmethod
    def tree_unflatten(cls, static, leaves):
        return cls(*leaves)
