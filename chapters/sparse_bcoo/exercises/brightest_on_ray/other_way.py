"""`segment_max` gives −∞ for an empty group, so raise that to 0."""

import jax
import jax.numpy as jnp


def brightest_on_ray(matrix, pixels):
    rows, columns = matrix.indices.T
    largest = jax.ops.segment_max(pixels[columns], rows, num_segments=matrix.shape[0])
    return jnp.maximum(largest, 0)
