# Nothing is static, and JAX never calls the constructor.
import jax


@jax.tree_util.register_pytree_with_keys_class
class Scaler:
    def __init__(self, factor, mode):
        self.gain = float(factor) if mode == "mul" else 1 / float(factor)

    def apply(self, x):
        return self.gain * x

    def tree_flatten_with_keys(self):
        return [(jax.tree_util.GetAttrKey("gain"), self.gain)], None

    @classmethod
    def tree_unflatten(cls, _, leaves):
        scaler = object.__new__(cls)
        (scaler.gain,) = leaves
        return scaler
