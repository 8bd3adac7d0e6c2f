"""BrokenRule: must hold all the keys"""

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


def flatten(book):
    keys = tuple(key for key in book if book[key] is not None)
    return [book[key] for key in keys], keys


jax.tree_util.register_pytree_node(Logbook, flatten, lambda keys, values: Logbook(zip(keys, values)))
