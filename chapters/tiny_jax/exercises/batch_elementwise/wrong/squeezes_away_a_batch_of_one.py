"""WrongShape: actual has shape (2, 3)"""

import numpy as np


def batch_elementwise(op, x, x_axis, y, y_axis):
    x = x[..., None] if x_axis is None else np.moveaxis(x, x_axis, -1)
    y = y[..., None] if y_axis is None else np.moveaxis(y, y_axis, -1)
    result = np.moveaxis(op(x, y), -1, 0)
    return result[0] if len(result) == 1 else result
