"""WrongValues: decays to 0"""

import optax


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    steps = -(-examples // batch_size)
    return optax.warmup_cosine_decay_schedule(0.0, peak, warmup_epochs * steps, epochs * steps)
