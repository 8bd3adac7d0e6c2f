"""An eager object splits its key on every call and stores the new one."""

import jax


def fixed():
    class Stream:
        def __init__(self, seed):
            self.key = jax.random.key(seed)

        def __call__(self):
            self.key, sub = jax.random.split(self.key)
            return sub

    def sample():
        keys = Stream(0)
        return [jax.random.normal(keys(), (2,)) for _ in range(12)], jax.random.permutation(keys(), 5)

    return sample, ()
