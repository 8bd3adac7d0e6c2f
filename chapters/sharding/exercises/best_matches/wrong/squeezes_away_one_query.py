"""WrongShape: there is one query"""

import jax


def best_matches(queries, gallery):
    return (queries @ jax.reshard(gallery, jax.P()).T).max(axis=1, keepdims=True).squeeze()
