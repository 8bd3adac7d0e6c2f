"""WrongValues: may not be needed"""


def needed_steps(steps, outputs):
    return [r in outputs or any(r in s[2] for s in steps) for r, _, _ in steps]
