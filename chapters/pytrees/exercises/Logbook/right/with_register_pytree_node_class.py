import jax


@jax.tree_util.register_pytree_node_class
class Logbook(dict):
    def latest(self):
        return list(self.values())[-1]

    def tree_flatten(self):
        return tuple(self.values()), tuple(self)

    @classmethod
    def tree_unflatten(cls, keys, values):
        return cls(zip(keys, values))
