"""Write the recursion yourself. It needs another branch for each new kind of container."""

import jax.numpy as jnp


def zeros_from_shapes(shapes):
    if isinstance(shapes, dict):
        return {key: zeros_from_shapes(child) for key, child in shapes.items()}
    if isinstance(shapes, list):
        return [zeros_from_shapes(child) for child in shapes]
    return jnp.zeros(shapes)
