"""The draws do not depend on the lateness, so make them all first, outside the loop."""

import jax


def lateness_path(key, shares):
    def step(late, inputs):
        share, z = inputs
        late = share * late + z
        return late, late

    return jax.lax.scan(step, 0.0, (shares, jax.random.normal(key, shares.shape)))[1]
