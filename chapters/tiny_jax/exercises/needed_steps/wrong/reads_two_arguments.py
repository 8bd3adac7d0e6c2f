"""WrongValues: three arguments"""


def needed_steps(steps, outputs):
    needed = set(outputs)
    for result, _, args in reversed(steps):
        if result in needed:
            needed.update(args[:2])
    return [result in needed for result, _, _ in steps]
