"""WrongValues: part of a larger function"""

import jax
import jax.numpy as jnp


def forward(levels, readings):
    errors = jnp.nan_to_num(levels - readings)
    count = jnp.isfinite(readings).sum()
    return jnp.sum(errors**2) / count, 2 * errors / count


@jax.custom_vjp
def gappy_misfit(levels, readings):
    return forward(levels, readings)[0]


gappy_misfit.defvjp(forward, lambda gradient, _: (gradient, None))
