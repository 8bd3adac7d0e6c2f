import jax
import optax


def smoothed_loss(logits, labels, doubt):
    c = logits.shape[1]
    hot = jax.nn.one_hot(labels, c)
    return optax.softmax_cross_entropy(logits, optax.smooth_labels(hot, doubt)).mean()
