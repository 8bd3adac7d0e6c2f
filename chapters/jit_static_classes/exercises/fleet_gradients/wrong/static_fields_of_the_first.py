"""WrongValues: static fields of the first"""

import jax
import jax.numpy as jnp


def gradients(f, group):
    batch = jax.vmap(jax.grad(f))(jax.tree.map(lambda *leaves: jnp.stack(leaves), *group))
    return [jax.tree.map(lambda leaf: leaf[i], batch) for i in range(len(group))]


def fleet_gradients(f, springs):
    return gradients(f, [jax.tree.structure(springs[0]).unflatten(jax.tree.leaves(s)) for s in springs])
