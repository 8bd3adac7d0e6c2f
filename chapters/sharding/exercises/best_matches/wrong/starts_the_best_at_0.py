"""WrongValues: every dot product is negative"""

import jax
import jax.numpy as jnp


def best_matches(queries, gallery):
    def search(queries, visitor):
        count, best = jax.lax.axis_size("batch"), 0.0
        for _ in range(count):
            best = jnp.maximum(best, (queries @ visitor.T).max(axis=1))
            visitor = jax.lax.ppermute(visitor, "batch", [(i, (i + 1) % count) for i in range(count)])
        return best

    return jax.shard_map(search, out_specs=jax.P("batch"))(queries, gallery)
