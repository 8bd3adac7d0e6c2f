"""Put the batch last. NumPy lines shapes up from the right, so there is nothing to count."""

import numpy as np


def batch_elementwise(op, x, x_axis, y, y_axis):
    def batch_last(array, axis):
        return array[..., None] if axis is None else np.moveaxis(array, axis, -1)

    return np.moveaxis(op(batch_last(x, x_axis), batch_last(y, y_axis)), -1, 0)
