"""WrongValues: and so on"""


def needed_steps(steps, outputs):
    needed = {*outputs, *(arg for result, _, args in steps if result in outputs for arg in args)}
    return [result in needed for result, _, _ in steps]
