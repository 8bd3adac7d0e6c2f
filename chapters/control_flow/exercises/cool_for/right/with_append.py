import jax
import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    known = jnp.where(jnp.arange(len(outsides)) < count, outsides, 0)
    history = jax.lax.scan(lambda t, x: (t + rate * (x - t),) * 2, start, known)[1]
    return jnp.append(start, history)[count]
