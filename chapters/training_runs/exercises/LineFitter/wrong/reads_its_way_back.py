"""BrokenRule: Set the iterator's state"""

import jax
import jax.numpy as jnp


class LineFitter:
    def __init__(self, dataset, seed):
        self.batches = iter(dataset)
        self.key = jax.random.key(seed)
        self.w = self.velocity = self.average = jnp.zeros(2)
        self.count = 0

    def step(self):
        xs, ys = next(self.batches)
        self.key, subkey = jax.random.split(self.key)
        xs = xs + 0.3 * jax.random.normal(subkey, xs.shape, jnp.float32)
        errors = xs @ self.w - ys
        self.count += 1
        self.velocity = 0.9 * self.velocity + 2 * errors @ xs / len(xs)
        self.w = self.w - 0.1 / self.count * self.velocity
        self.average = 0.8 * self.average + 0.2 * self.w
        return jnp.mean(errors**2)

    def get_state(self):
        return {
            "w": self.w,
            "velocity": self.velocity,
            "average": self.average,
            "count": self.count,
            "key": self.key,
            "data": self.batches.get_state(),
        }

    def set_state(self, state):
        self.w = state["w"]
        self.velocity = state["velocity"]
        self.average = state["average"]
        self.count = state["count"]
        self.key = state["key"]
        for _ in range(self.count):
            next(self.batches)
