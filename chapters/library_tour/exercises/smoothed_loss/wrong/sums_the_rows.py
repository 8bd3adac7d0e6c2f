"""WrongValues: Return their mean"""

import jax


def smoothed_loss(logits, labels, doubt):
    c = logits.shape[1]
    hot, logs = jax.nn.one_hot(labels, c), jax.nn.log_softmax(logits)
    targets = (1 - doubt) * hot + doubt / c
    return -(targets * logs).sum()
