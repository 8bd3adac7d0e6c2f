"""WrongValues: own axes are in another order"""

import numpy as np


def batch_elementwise(op, x, x_axis, y, y_axis):
    rank = max(x.ndim - (x_axis is not None), y.ndim - (y_axis is not None))

    def arrange(array, axis):
        if axis is None:
            return array
        array = np.swapaxes(array, axis, 0)
        return np.expand_dims(array, tuple(range(1, rank + 2 - array.ndim)))

    return op(arrange(x, x_axis), arrange(y, y_axis))
