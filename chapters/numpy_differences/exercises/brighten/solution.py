"""The weakly typed `amount` takes the dtype of the array that it meets, and int32 holds any sum. Keep the
`clip` even if you widen to a float. A cast from a float to uint8 may stop at 0 and 255 by itself, and pass
this check, but JAX documents such casts as implementation dependent.
"""

import jax.numpy as jnp


def brighten(image, amount):
    return jnp.clip(image.astype(jnp.int32) + amount, 0, 255).astype(jnp.uint8)
