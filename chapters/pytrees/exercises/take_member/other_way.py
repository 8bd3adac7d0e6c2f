"""Let `vmap` read the prefix. Mapping the identity puts a batch axis first in every leaf."""

import jax


def take_member(batch, axes, index):
    stacked = jax.vmap(lambda member: member, in_axes=(axes,))(batch)
    return jax.tree.map(lambda leaf: leaf[index], stacked)
