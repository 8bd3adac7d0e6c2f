"""`top_k` works along the last axis, so it makes every row's shortlist at once."""

import jax


def shortlist_accuracy(scores, labels, k):
    _, shortlists = jax.lax.top_k(scores, k)
    return (shortlists == labels[:, None]).any(axis=1).mean()
