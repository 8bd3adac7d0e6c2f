"""BrokenRule: count exactly once"""

import jax


def compare_plans(simulate, key, plans, n):
    def differences(key):
        outcomes = jax.vmap(simulate, in_axes=(None, 0))(key, plans)
        return outcomes - outcomes[0]

    size = min(n, 64)
    table = jax.lax.map(jax.vmap(differences), jax.random.split(key, (n // size, size))).reshape(
        -1, len(plans)
    )
    return table.mean(axis=0), table.std(axis=0, ddof=1) / n**0.5
