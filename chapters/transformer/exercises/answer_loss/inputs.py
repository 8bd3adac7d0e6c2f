import numpy as np


def allows(logits: np.ndarray, tokens: np.ndarray, in_answer: np.ndarray) -> bool:
    answers = tokens[in_answer]
    in_range = bool(((answers >= 0) & (answers < logits.shape[2])).all())
    return tokens.dtype.kind == "i" and tokens.shape[1] >= 2 and in_range
