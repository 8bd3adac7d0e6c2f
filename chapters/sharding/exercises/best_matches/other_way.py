"""Split the table's columns, so that the queries travel. That is better for a huge gallery."""

import jax
import jax.numpy as jnp


def best_matches(queries, gallery):
    table = jnp.dot(queries, gallery.T, out_sharding=jax.P(None, "batch"))
    return jax.reshard(table.max(axis=1), jax.P("batch"))
