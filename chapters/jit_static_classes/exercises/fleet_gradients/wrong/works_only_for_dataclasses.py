"""Raised: not a dataclass"""

import jax
import jax.numpy as jnp
from dataclasses import fields


def fleet_gradients(f, springs):
    groups, results = {}, {}
    for position, spring in enumerate(springs):
        static = tuple(getattr(spring, each.name) for each in fields(spring) if each.metadata.get("static"))
        groups.setdefault(static, []).append(position)
    for positions in groups.values():
        batch = jax.tree.map(lambda *leaves: jnp.stack(leaves), *[springs[p] for p in positions])
        gradients = jax.vmap(jax.grad(f))(batch)
        for i, position in enumerate(positions):
            results[position] = jax.tree.map(lambda leaf: leaf[i], gradients)
    return [results[position] for position in range(len(springs))]
