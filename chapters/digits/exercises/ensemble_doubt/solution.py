"""Members that agree give 0, however unsure they are. Two that are sure of different classes give ln 2.
Statisticians call this the *mutual information* between the member and the answer.
"""

import jax


def ensemble_doubt(network, team, examples):
    def entropy(probabilities):
        return jax.scipy.special.entr(probabilities).sum(axis=-1)

    def doubt(example):
        each = jax.nn.softmax(jax.vmap(network, in_axes=(0, None))(team, example))
        return entropy(each.mean(axis=0)) - entropy(each).mean()

    return jax.vmap(doubt)(examples)
