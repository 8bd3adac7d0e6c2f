"""NotFinite: must play no part"""

import jax


def boiler_outputs(m, t):
    return 3 * ((m == 0) & (t < 5)) + (m == 1) * jax.nn.relu(20 - t) + 8 * (m == 2)
