"""This is how JAX treats an `OrderedDict`. The tuple matters: `book.keys()` compares as a set does, so
`jit` would take two orders for one structure, and put values under the wrong keys.
"""

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


jax.tree_util.register_pytree_node(
    Logbook,
    lambda book: (list(book.values()), tuple(book)),
    lambda keys, values: Logbook(zip(keys, values)),
)
