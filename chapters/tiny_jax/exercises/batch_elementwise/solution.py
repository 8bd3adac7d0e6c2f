"""The new axes of length 1 are those that broadcasting would have put in front of one example. With them in
place, the batch axes can meet only each other.
"""

import numpy as np


def batch_elementwise(op, x, x_axis, y, y_axis):
    rank = max(x.ndim - (x_axis is not None), y.ndim - (y_axis is not None))

    def arrange(array, axis):
        if axis is None:
            return array
        array = np.moveaxis(array, axis, 0)
        return array.reshape(len(array), *[1] * (rank + 1 - array.ndim), *array.shape[1:])

    return op(arrange(x, x_axis), arrange(y, y_axis))
