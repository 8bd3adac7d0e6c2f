"""A column minus a vector is a table of all pairs, and `mean` hid its shape. The same line is right in a
program that wants all pairs, so no tool can call it a mistake.
"""

import jax.numpy as jnp


def gauge_error(volts, depths):
    design = jnp.stack([volts, jnp.ones_like(volts)], axis=1)
    line = jnp.linalg.lstsq(design, depths)[0]
    errors = design @ line - depths
    return jnp.sqrt(jnp.mean(errors**2))
