"""WrongValues: the softmax of their mean logits"""

import jax


def ensemble_doubt(network, team, examples):
    entropy = lambda p: (jax.scipy.special.entr(p)).sum(-1)
    read = lambda params: jax.vmap(network, (None, 0))(params, examples)
    logits = jax.vmap(read)(team)
    each = jax.nn.softmax(logits)
    return entropy(jax.nn.softmax(logits.mean(0))) - entropy(each).mean(0)
