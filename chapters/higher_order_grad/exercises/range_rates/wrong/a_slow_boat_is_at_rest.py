"""WrongValues: very slowly"""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    position, velocity = jax.jvp(path, (t,), (1.0,))
    offsets, speed = position - microphones, jnp.linalg.norm(velocity)
    cosines = offsets @ velocity / (jnp.linalg.norm(offsets, axis=1) * speed)
    return jnp.where(speed > 1e-6, speed * cosines, 0)
