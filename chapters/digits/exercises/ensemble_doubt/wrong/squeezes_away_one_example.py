"""WrongShape: there is one example"""

import jax


def ensemble_doubt(network, team, examples):
    def entropy(probabilities):
        return jax.scipy.special.entr(probabilities).sum(axis=-1)

    each = jax.nn.softmax(jax.vmap(jax.vmap(network, (None, 0)), (0, None))(team, examples))
    return (entropy(each.mean(axis=0, keepdims=True)) - entropy(each).mean(axis=0)).squeeze()
