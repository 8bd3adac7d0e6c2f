"""What several of the chapter's exercises use."""

import numpy as np


def slide(signal: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    starts = range(len(signal) - len(kernel) + 1)
    return np.array([signal[start : start + len(kernel)] @ kernel for start in starts])


def distances(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    return np.array([np.linalg.norm(ys - x, axis=1) for x in xs])
