"""Hand over one child, a container that JAX already knows, and let that keep the keys."""

import jax
from collections import OrderedDict


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


jax.tree_util.register_pytree_node(
    Logbook, lambda book: ([OrderedDict(book)], None), lambda _, children: Logbook(children[0])
)
