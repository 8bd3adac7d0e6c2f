"""BrokenRule: a new order of single examples"""

import grain
import numpy as np


def whole_epochs(source, batch_size, epochs, seed):
    order = np.random.default_rng(seed).permutation(len(source))
    return grain.MapDataset.source(order).map(lambda i: source[i]).batch(batch_size).repeat(epochs)
