from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Arg, Case

_SUBTRACT = Arg(np.subtract, np.subtract, "np.subtract")


def allows(x: np.ndarray, x_axis: int | None, y: np.ndarray, y_axis: int | None) -> bool:
    batched = [(array, axis) for array, axis in ((x, x_axis), (y, y_axis)) if axis is not None]
    is_in_range = all(0 <= axis < array.ndim for array, axis in batched)
    return is_in_range and len({array.shape[axis] for array, axis in batched}) == 1


def draw(rng: np.random.Generator) -> Iterator[Case]:
    """Examples of up to four axes, with the batch axis anywhere."""

    def batch(shape: np.ndarray, size: int) -> tuple[np.ndarray, int | None]:
        example = np.where(rng.random(4) < 0.3, 1, shape)[rng.integers(5) :]
        if rng.random() < 0.25:
            return rng.normal(size=example), None
        axis = int(rng.integers(len(example) + 1))
        return rng.normal(size=np.insert(example, axis, size)), axis

    for _ in range(100):
        shape, size = rng.integers(2, 4, 4), int(rng.integers(1, 4))
        (x, x_axis), (y, y_axis) = batch(shape, size), batch(shape, size)
        yield Case(op=_SUBTRACT, x=x, x_axis=x_axis, y=y, y_axis=y_axis)
