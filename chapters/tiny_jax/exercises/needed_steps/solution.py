"""Every reader of a result comes after it. So going backwards, you have met them all by the time that you
must decide. Compilers call this *dead code elimination*.
"""

def needed_steps(steps, outputs):
    needed = set(outputs)
    for result, _, args in reversed(steps):
        if result in needed:
            needed.update(args)
    return [result in needed for result, _, _ in steps]
