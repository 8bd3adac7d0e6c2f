import numpy as np


def allows(
    peak: float, examples: int, batch_size: int, warmup_epochs: int, epochs: int, ts: np.ndarray
) -> bool:
    return peak > 0 and min(examples, batch_size) >= 1 and 1 <= warmup_epochs < epochs and ts.min() >= 0
