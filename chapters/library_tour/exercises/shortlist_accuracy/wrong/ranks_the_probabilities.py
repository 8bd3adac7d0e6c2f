"""WrongValues: very small"""

import jax


def shortlist_accuracy(scores, labels, k):
    _, shortlists = jax.lax.top_k(jax.nn.softmax(scores), k)
    return (shortlists == labels[:, None]).any(axis=1).mean()
