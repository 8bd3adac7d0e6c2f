"""WrongValues: ends too early"""

import optax


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    steps = -(-examples // batch_size)
    warmup = warmup_epochs * steps
    return optax.warmup_cosine_decay_schedule(0.0, peak, warmup, epochs * steps - warmup, peak / 10)
