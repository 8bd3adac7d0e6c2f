import jax.numpy as jnp
from jax import jit


def fixed():
    @jit
    def smooth(u):
        return u.at[1:-1].set((u[2:] + u[:-2]) / 2)

    def main(u):
        while len(u) > 3:
            u = smooth(u)[::2]
        return u

    return main, (jnp.ones(257),)
