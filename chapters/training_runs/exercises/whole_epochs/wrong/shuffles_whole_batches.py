"""WrongValues: Check the order"""

import grain


def whole_epochs(source, batch_size, epochs, seed):
    return grain.MapDataset.source(source).batch(batch_size).shuffle(seed=seed).repeat(epochs)
