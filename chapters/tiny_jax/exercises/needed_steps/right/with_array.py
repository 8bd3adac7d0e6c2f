import numpy as np


def needed_steps(steps, outputs):
    made, waiting = {result: args for result, _, args in steps}, outputs
    while waiting:
        waiting += made.pop(waiting.pop(), [])
    return np.array([result not in made for result, _, _ in steps])
