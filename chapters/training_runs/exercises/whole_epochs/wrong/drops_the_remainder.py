"""WrongShape: every example once"""

import grain


def whole_epochs(source, batch_size, epochs, seed):
    return (
        grain.MapDataset.source(source)
        .shuffle(seed=seed)
        .batch(batch_size, drop_remainder=True)
        .repeat(epochs)
    )
