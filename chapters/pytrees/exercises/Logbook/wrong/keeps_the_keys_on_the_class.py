"""BrokenRule: Doubling the list"""

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


def flatten(book):
    Logbook.order = tuple(book)
    return list(book.values()), Logbook.order


jax.tree_util.register_pytree_node(Logbook, flatten, lambda _, values: Logbook(zip(Logbook.order, values)))
