"""A schedule is only a function, so you can write the formula yourself. t is traced, so it chooses with
`jnp.where`.
"""

import math

import jax.numpy as jnp


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    def schedule(t):
        epoch = t / math.ceil(examples / batch_size)
        done = jnp.minimum((epoch - warmup_epochs) / (epochs - warmup_epochs), 1)
        decay = 0.1 + 0.9 * (1 + jnp.cos(jnp.pi * done)) / 2
        return peak * jnp.where(epoch < warmup_epochs, epoch / warmup_epochs, decay)

    return schedule
