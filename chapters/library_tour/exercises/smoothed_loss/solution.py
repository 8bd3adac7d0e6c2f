"""This is called *label smoothing*. Every class now has some weight, so even a tiny probability must have a
finite logarithm, and `log_softmax` gives it one.
"""

import jax


def smoothed_loss(logits, labels, doubt):
    classes = logits.shape[1]
    targets = (1 - doubt) * jax.nn.one_hot(labels, classes) + doubt / classes
    return -(targets * jax.nn.log_softmax(logits)).sum(axis=1).mean()
