"""Each axis of `xs` becomes one loop of 30 steps, and each loop saves only its own 30 carries. So about 90
states are held at once, where one level of chunks needs over 300. Each level of chunks costs one more
forward pass.
"""

import jax


def long_run(step, start, xs):
    def run(state, block):
        if block.ndim == 0:
            return step(state, block), None
        return jax.lax.scan(jax.checkpoint(run), state, block)

    k = round(len(xs) ** (1 / 3))
    return run(start, xs.reshape(k, k, k))[0]
