"""A schedule counts updates, so both lengths are multiplied by the number of batches in an epoch.
`decay_steps` is the length of the whole run, with its warm-up.
"""

import math

import optax


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    steps = math.ceil(examples / batch_size)
    return optax.warmup_cosine_decay_schedule(
        0.0, peak, warmup_steps=warmup_epochs * steps, decay_steps=epochs * steps, end_value=peak / 10
    )
