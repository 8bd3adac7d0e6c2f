"""BrokenRule: too large for memory"""

import grain


def whole_epochs(source, batch_size, epochs, seed):
    return grain.MapDataset.source(list(source)).shuffle(seed=seed).batch(batch_size).repeat(epochs)
