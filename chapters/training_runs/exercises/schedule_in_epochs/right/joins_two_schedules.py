import optax


def schedule_in_epochs(peak, examples, batch_size, warmup_epochs, epochs):
    steps = len(range(0, examples, batch_size))
    rise = optax.linear_schedule(0.0, peak, warmup_epochs * steps)
    fall = optax.cosine_decay_schedule(peak, (epochs - warmup_epochs) * steps, alpha=0.1)
    return optax.join_schedules([rise, fall], [warmup_epochs * steps])
