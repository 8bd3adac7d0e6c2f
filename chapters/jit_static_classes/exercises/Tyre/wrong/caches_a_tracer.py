"""Raised: cached_property"""

from functools import cached_property

import jax
import jax.numpy as jnp


@jax.tree_util.register_pytree_node_class
class Tyre:
    def __init__(self, diameter):
        if diameter <= 0:
            raise ValueError("The diameter must be positive.")
        self.metres = 0.0254 * diameter

    @cached_property
    def circumference(self):
        return jnp.pi * self.metres

    def speed(self, turns):
        return self.circumference * turns

    def tree_flatten(self):
        return [self.metres], None

    @classmethod
    def tree_unflatten(cls, static, leaves):
        tyre = object.__new__(cls)
        (tyre.metres,) = leaves
        return tyre
