"""BrokenRule: not neighbours"""

import itertools

import jax
import jax.numpy as jnp


def gradients(f, group):
    batch = jax.vmap(jax.grad(f))(jax.tree.map(lambda *leaves: jnp.stack(leaves), *group))
    return [jax.tree.map(lambda leaf: leaf[i], batch) for i in range(len(group))]


def fleet_gradients(f, springs):
    return [g for _, run in itertools.groupby(springs, jax.tree.structure) for g in gradients(f, list(run))]
