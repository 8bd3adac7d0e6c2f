"""WrongValues: n × k"""

import jax


def shortlist_accuracy(s, y, k):
    return (jax.lax.top_k(s, k)[1] == y[:, None]).mean()
