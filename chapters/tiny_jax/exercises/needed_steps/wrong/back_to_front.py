"""WrongValues: back to front"""


def needed_steps(steps, outputs):
    needed, flags = set(outputs), []
    for result, _, args in reversed(steps):
        flags.append(result in needed)
        needed.update(args if flags[-1] else ())
    return flags
