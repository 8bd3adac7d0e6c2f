"""BrokenRule: caused 2 traces"""

import jax
import jax.numpy as jnp


@jax.tree_util.register_pytree_node_class
class Tyre:
    def __init__(self, diameter):
        if diameter <= 0:
            raise ValueError("The diameter must be positive.")
        self.metres = 0.0254 * diameter

    def speed(self, turns):
        return jnp.pi * self.metres * turns

    def tree_flatten(self):
        return [], self.metres

    @classmethod
    def tree_unflatten(cls, static, leaves):
        return cls(static / 0.0254)
