import grain
import numpy as np


def whole_epochs(source, batch_size, epochs, seed):
    indices = grain.MapDataset.range(len(source)).seed(seed).shuffle().batch(batch_size).repeat(epochs)
    return indices.map(lambda batch: np.array([source[i] for i in batch]))
