"""Make the whole row of differences one trial. Any honest estimator can then average it."""

import jax
from jaxbook.chapters.random_keys import monte_carlo


def compare_plans(simulate, key, plans, n):
    def differences(key):
        outcomes = jax.vmap(simulate, in_axes=(None, 0))(key, plans)
        return outcomes - outcomes[0]

    return monte_carlo(differences, key, n)
