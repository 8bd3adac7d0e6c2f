"""WrongValues: part of a larger function"""

import jax
import jax.numpy as jnp


def forward(levels, readings):
    errors = levels - readings
    trust = 1 / (1 + errors**2)
    return jnp.sum(trust * errors**2) / trust.sum(), 2 * trust * errors / trust.sum()


@jax.custom_vjp
def trusted_misfit(levels, readings):
    return forward(levels, readings)[0]


trusted_misfit.defvjp(forward, lambda gradient, _: (gradient, -gradient))
