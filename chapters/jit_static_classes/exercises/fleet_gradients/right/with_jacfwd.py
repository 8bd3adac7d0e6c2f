import jax
import jax.numpy as jnp


def fleet_gradients(f, springs):
    results = {}
    for kind in {jax.tree.structure(s) for s in springs}:
        group = {i: s for i, s in enumerate(springs) if jax.tree.structure(s) == kind}
        batch = jax.lax.map(jax.jacfwd(f), jax.tree.map(lambda *xs: jnp.array(xs), *group.values()))
        results |= {i: jax.tree.map(lambda x: x[row], batch) for row, i in enumerate(group)}
    return tuple(results[i] for i in range(len(springs)))
