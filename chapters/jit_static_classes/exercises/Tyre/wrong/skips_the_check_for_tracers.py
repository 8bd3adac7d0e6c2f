"""BrokenRule: with placeholders"""

import jax
import jax.numpy as jnp


@jax.tree_util.register_pytree_node_class
class Tyre:
    def __init__(self, diameter):
        if not isinstance(diameter, jax.core.Tracer) and diameter <= 0:
            raise ValueError("The diameter must be positive.")
        self.metres = 0.0254 * diameter

    def speed(self, turns):
        return jnp.pi * self.metres * turns

    def tree_flatten(self):
        return [self.metres], None

    @classmethod
    def tree_unflatten(cls, static, leaves):
        return cls(leaves[0] / 0.0254)
