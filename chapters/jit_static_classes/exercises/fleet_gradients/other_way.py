"""Put each group's leaves in a table, and rebuild the object inside the mapped function."""

import jax
import jax.numpy as jnp


def fleet_gradients(f, springs):
    structures = [jax.tree.structure(spring) for spring in springs]
    rows = {}
    for kind in set(structures):
        table = jnp.array([jax.tree.leaves(s) for s, k in zip(springs, structures) if k == kind])
        rows[kind] = iter(jax.vmap(jax.grad(lambda row: f(kind.unflatten(row))))(table))
    return [kind.unflatten(next(rows[kind])) for kind in structures]
