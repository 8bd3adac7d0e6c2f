"""WrongValues: far before it"""


def needed_steps(steps, outputs):
    needed = set(outputs)
    for _ in range(10):
        for result, _, args in steps:
            if result in needed:
                needed.update(args)
    return [result in needed for result, _, _ in steps]
