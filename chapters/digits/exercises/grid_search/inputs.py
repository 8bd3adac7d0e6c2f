"""The inputs that the task allows."""

import itertools
from typing import Any

import numpy as np


def allows(score: Any, options: dict[str, np.ndarray]) -> bool:
    combinations = itertools.product(*options.values())
    losses = np.array([score(dict(zip(options, each, strict=True))) for each in combinations], np.float32)
    losses = losses[~np.isnan(losses)]
    return bool(len(losses) and np.isfinite(losses).all() and np.sum(losses == losses.min()) == 1)
