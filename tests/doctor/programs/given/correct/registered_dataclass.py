"""A registered dataclass with a static string field goes through jit and may be mutated between calls."""

import dataclasses

import jax
import jax.numpy as jnp


def fixed():
    @jax.tree_util.register_dataclass
    @dataclasses.dataclass
    class Ruler:
        length: jax.Array
        unit: str = dataclasses.field(metadata={"static": True})

    @jax.jit
    def metres(r):
        return r.length * (0.3048 if r.unit == "ft" else 1.0)

    def measure(length):
        ruler = Ruler(length, "ft")
        first = metres(ruler)
        ruler.length = 2 * length
        return first, metres(ruler)

    return measure, (jnp.float32(3),)
