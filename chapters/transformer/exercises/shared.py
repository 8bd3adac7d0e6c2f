"""What several of the chapter's exercises use."""

from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, hard


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    exps = np.exp(scores - scores.max(axis, keepdims=True))
    return exps / exps.sum(axis, keepdims=True)


def extreme_scores(case: Case, rng: np.random.Generator) -> Iterator[Case]:
    """The case with extreme scores, queries and keys. Its vectors need 4 entries, so that √d is exact."""
    queries, keys = (rng.integers(-2, 3, case.args[name].shape) / 2 for name in ("queries", "keys"))
    for sign, word, result in ((1, "above 100", "infinite"), (-1, "below −100", "0")):
        queries[..., 0], keys[..., 0] = 16 * sign, 16
        think = f"Here every score is {word}, and the exp of such a number is {result} in float32."
        yield hard.vary(case, {"queries": queries, "keys": keys}, think)
    for small, large in (("queries", "keys"), ("keys", "queries")):
        think = f"Here `{small}` is tiny and `{large}` is huge, so the scores have an ordinary size."
        yield hard.vary(case, {small: case.args[small] / 2**24, large: case.args[large] * 2**24}, think)


def has_allowed_scores(queries: np.ndarray, keys: np.ndarray) -> bool:
    """Whether every query gives every key a score between −200 and 200, as the tasks promise."""
    return bool((np.abs(np.inner(queries, keys)) <= 200 * np.sqrt(keys.shape[-1])).all())
