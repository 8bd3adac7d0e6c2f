"""Every query must meet every picture, so something has to travel. Once each device has the whole gallery,
it makes its own rows of the table, and their `max` needs no communication.
"""

import jax


def best_matches(queries, gallery):
    return (queries @ jax.reshard(gallery, jax.P()).T).max(axis=1)
