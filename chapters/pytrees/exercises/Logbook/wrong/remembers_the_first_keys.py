"""BrokenRule: mapped over once before"""

from functools import cached_property

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]

    @cached_property
    def order(self):
        return tuple(self)


jax.tree_util.register_pytree_node(
    Logbook,
    lambda book: ([book[key] for key in book.order], book.order),
    lambda keys, values: Logbook(zip(keys, values)),
)
