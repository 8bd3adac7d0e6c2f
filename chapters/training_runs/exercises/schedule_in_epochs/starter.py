import math

import optax


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    ...
