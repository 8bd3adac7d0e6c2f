"""Raised: two static fields"""

import jax
import jax.numpy as jnp


def gradients(f, group):
    batch = jax.vmap(jax.grad(f))(jax.tree.map(lambda *leaves: jnp.stack(leaves), *group))
    return [jax.tree.map(lambda leaf: leaf[i], batch) for i in range(len(group))]


def fleet_gradients(f, springs):
    keys = [jax.tree.structure(s).node_data()[1][0] for s in springs]
    groups = {key: iter(gradients(f, [s for s, k in zip(springs, keys) if k == key])) for key in set(keys)}
    return [next(groups[key]) for key in keys]
