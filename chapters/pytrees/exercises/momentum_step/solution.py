"""One map makes one tree. A second walk costs nothing under `jit`, where it happens only during tracing.
Optimisers keep their state like this, in trees that mirror the parameters.
"""

import jax


def momentum_step(params, velocity, gradient, rate):
    velocity = jax.tree.map(lambda v, g: 0.9 * v + g, velocity, gradient)
    return jax.tree.map(lambda p, v: p - rate * v, params, velocity), velocity
