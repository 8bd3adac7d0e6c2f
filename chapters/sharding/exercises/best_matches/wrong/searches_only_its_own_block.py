"""WrongValues: on its own device"""

import jax


def best_matches(q, g):
    return jax.shard_map(lambda q, g: (q @ g.T).max(1), out_specs=jax.P("batch"))(q, g)
