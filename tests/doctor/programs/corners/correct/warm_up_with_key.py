import time

from jax import jit, lax
from jax import random as R


def fixed():
    @jit
    def sim(k):
        return lax.scan(lambda c, k: (c + R.normal(k), c), 0.0, R.split(k, 5))[1]

    def main(k):
        sim(k).block_until_ready()
        t = time.time()
        y = sim(k).block_until_ready()
        print(time.time() - t)
        return y

    return main, (R.key(0),)
