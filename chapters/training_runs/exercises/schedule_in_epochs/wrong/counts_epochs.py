"""WrongValues: t counts updates"""

import optax


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    return optax.warmup_cosine_decay_schedule(0.0, peak, warmup_epochs, epochs, peak / 10)
