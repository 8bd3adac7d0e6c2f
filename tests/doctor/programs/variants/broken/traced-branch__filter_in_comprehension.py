"""A comprehension filters by a chained comparison of traced values."""

import jax
import jax.numpy as jnp

KIND = "traced-branch"
SILENT = False


def broken():
    def in_range_total(sensors):
        kept = [v for v in sensors.values() if 0 < v < 50]  # <- here
        return sum(kept)

    return jax.vmap(in_range_total), ({"a": jnp.array([3.0, 70.0]), "b": jnp.array([-1.0, 9.0])},)


def fixed():
    def in_range_total(sensors):
        kept = [jnp.where((0 < v) & (v < 50), v, 0) for v in sensors.values()]
        return sum(kept)

    return jax.vmap(in_range_total), ({"a": jnp.array([3.0, 70.0]), "b": jnp.array([-1.0, 9.0])},)
