"""Make a pipeline for each epoch, with a seed of its own, and join them. This lets the epochs differ in
other ways too, such as their batch size.
"""

import grain
import numpy as np


def whole_epochs(source, batch_size, epochs, seed):
    examples = grain.MapDataset.source(source)
    seeds = np.random.default_rng(seed).integers(2**31, size=epochs).tolist()
    return grain.MapDataset.concatenate([examples.shuffle(seed=each).batch(batch_size) for each in seeds])
