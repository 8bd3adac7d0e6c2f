"""A structure holds the class and its static fields, and can be a dict's key. So the groups are the entries
that `jit`'s cache would make, and within one, only the leaves differ.
"""

import jax
import jax.numpy as jnp


def fleet_gradients(f, springs):
    groups = {}
    for position, spring in enumerate(springs):
        groups.setdefault(jax.tree.structure(spring), []).append(position)

    results = [None] * len(springs)
    for positions in groups.values():
        batch = jax.tree.map(lambda *leaves: jnp.stack(leaves), *[springs[p] for p in positions])
        gradients = jax.vmap(jax.grad(f))(batch)
        for i, position in enumerate(positions):
            results[position] = jax.tree.map(lambda leaf, i=i: leaf[i], gradients)
    return results
