"""`batch` sees one epoch, so it cuts that and leaves a short batch at its end. `repeat` tells the calls
before it which epoch is wanted, so `shuffle` still gives each epoch a new order.
"""

import grain


def whole_epochs(source, batch_size, epochs, seed):
    return grain.MapDataset.source(source).shuffle(seed=seed).batch(batch_size).repeat(epochs)
