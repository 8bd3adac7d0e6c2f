"""BrokenRule: takes `(static, children)`"""

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


jax.tree_util.register_pytree_node(
    Logbook, lambda b: (list(b.values()), tuple(b)), lambda v, k: Logbook(zip(k, v))
)
