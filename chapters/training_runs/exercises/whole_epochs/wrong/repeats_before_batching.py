"""WrongShape: from one epoch into the next"""

import grain


def whole_epochs(source, batch_size, epochs, seed):
    return grain.MapDataset.source(source).shuffle(seed=seed).repeat(epochs).batch(batch_size)
