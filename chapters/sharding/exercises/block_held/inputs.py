from typing import Any

import numpy as np


def allows(array: np.ndarray, spec: Any, sizes: Any, position: Any) -> bool:
    is_on_the_mesh = all(0 <= position[name] < size for name, size in sizes.items())
    return is_on_the_mesh and all(
        array.shape[axis] % sizes[name] == 0 for axis, name in enumerate(spec) if name
    )
