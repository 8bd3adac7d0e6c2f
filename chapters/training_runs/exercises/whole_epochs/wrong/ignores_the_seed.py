"""BrokenRule: pass `seed` on"""

import grain


def whole_epochs(source, batch_size, epochs, seed):
    return grain.MapDataset.source(source).shuffle(seed=0).batch(batch_size).repeat(epochs)
