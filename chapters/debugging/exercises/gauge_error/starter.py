import jax.numpy as jnp


def gauge_error(volts, depths):
    design = jnp.stack([volts, jnp.ones_like(volts)], axis=1)
    line = jnp.linalg.lstsq(design, depths[:, None])[0]
    errors = design @ line - depths
    return jnp.sqrt(jnp.mean(errors**2))
