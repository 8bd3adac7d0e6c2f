"""Work out the derivative yourself. `stop_gradient` spares you that."""

import jax
import jax.numpy as jnp


@jax.custom_jvp
def trusted_misfit(levels, readings):
    squares = (levels - readings) ** 2
    return jnp.average(squares, weights=1 / (1 + squares))


@trusted_misfit.defjvp
def trusted_misfit_jvp(primals, tangents):
    errors, change = primals[0] - primals[1], tangents[0] - tangents[1]
    trust = 1 / (1 + errors**2)
    return trusted_misfit(*primals), jnp.sum(2 * trust * errors / trust.sum() * change)
