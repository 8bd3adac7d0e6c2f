import jax
import jax.numpy as jnp


def seconds_per_call(fn, x, repeats, clock):
    def timed():
        start = clock()
        jax.block_until_ready(fn(x))
        return clock() - start

    timed()
    return jnp.median(jnp.array([timed() for _ in range(repeats)]))
