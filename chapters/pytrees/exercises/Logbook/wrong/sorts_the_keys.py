"""BrokenRule: order that they were added"""

import jax


class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]


jax.tree_util.register_pytree_node(
    Logbook, lambda b: ([b[k] for k in sorted(b)], tuple(sorted(b))), lambda k, v: Logbook(zip(k, v))
)
