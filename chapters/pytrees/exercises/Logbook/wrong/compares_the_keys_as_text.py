"""BrokenRule: integer key 18"""

from dataclasses import dataclass, field

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


@dataclass(frozen=True)
class Layout:
    names: tuple
    keys: tuple = field(compare=False)


jax.tree_util.register_pytree_node(
    Logbook,
    lambda book: (list(book.values()), Layout(tuple(map(str, book)), tuple(book))),
    lambda layout, values: Logbook(zip(layout.keys, values)),
)
