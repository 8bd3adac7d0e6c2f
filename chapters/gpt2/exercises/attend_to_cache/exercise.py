from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _attended(query: np.ndarray, keys: np.ndarray, values: np.ndarray, first: int, last: int) -> np.ndarray:
    used, heads = slice(first, last + 1), []
    for head, vector in enumerate(query):
        scores = keys[used, head] @ vector / np.sqrt(len(vector))
        shares = np.exp(scores - scores.max())
        heads.append(shares @ values[used, head] / shares.sum())
    return np.array(heads)


def _with_scores_of_zero(
    query: np.ndarray, keys: np.ndarray, values: np.ndarray, first: int, last: int
) -> np.ndarray:
    for array in (keys, values):
        array[:first] = array[last + 1 :] = 0
    return _attended(query, keys, values, 0, len(keys) - 1)


def _cache(rng: np.random.Generator, shape: tuple[int, int, int], first: int, last: int) -> Case:
    query, keys, values = rng.normal(size=shape[1:]), rng.normal(size=shape), rng.normal(size=shape)
    return Case(query=query, keys=keys, values=values, first=np.int64(first), last=np.int64(last))


def _cache_cases(rng: np.random.Generator) -> Iterator[Case]:
    keys = np.array([[[3.0, 1]], [[1, 0]], [[0, 2]], [[-1, 1]], [[2, 2]]])
    values = np.array([[[50.0, 50]], [[1, 0]], [[0, 1]], [[2, 2]], [[90, 90]]])
    yield Case(query=np.array([[1.0, 0.5]]), keys=keys, values=values, first=np.int64(1), last=np.int64(3))
    yield _cache(rng, (6, 2, 3), 0, 5)
    yield (drawn := _cache(rng, (6, 2, 3), 1, 3))
    for slot in np.array([0, 5]):
        yield hard.vary(drawn, {"first": slot, "last": slot}, "Here only one slot is in use.")
    unused = np.isin(np.arange(6), [0, 4, 5])[:, None, None]
    yield from hard.masked(drawn, "values", unused, [np.nan, np.inf, 1e30])
    yield from hard.masked(drawn, "keys", unused, [np.nan, np.inf, 1e30])
    yield from hard.zeros(drawn, "keys")
    yield from hard.scales(drawn, "values", power=1)
    yield hard.vary(
        drawn,
        {"query": drawn.args["query"] * 2.0**20, "keys": drawn.args["keys"] / 2.0**20},
        "Here the query is large and the keys are small, so the scores are of an ordinary size.",
    )
    for sign, size in ((1, "large"), (-1, "very negative")):
        yield hard.vary(
            drawn,
            {"query": np.abs(drawn.args["query"]), "keys": sign * 2.0**20 * np.abs(drawn.args["keys"])},
            f"Here all the scores are {size}. Softmax depends only on the differences between the scores of "
            "the slots in use, and the other slots must still get no weight.",
        )
    yield _cache(rng, (260, 3, 4), 2, 258)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A server reuses its caches without clearing them. Only the slots from `first` to `last`, both
        included, belong to your text, and there is at least one. The others may hold anything, even NaN or
        infinity. `keys` and `values` have shape (slots, heads, size), and one token's `query` has shape
        (heads, size). Return that token's attention output over the slots in use, of shape (heads, size).
        `first` and `last` are traced.
    """,
    hints=[
        "What can a NaN in an unused key spoil? And a NaN in an unused value?",
        "One mask of shape (slots,) says which slots are in use. It is needed in two places, because a "
        "weight of 0 times NaN is NaN.",
        "Give the mask to `jax.nn.softmax` as `where=`, and replace the unused values by 0 with "
        "`jnp.where(used[:, None, None], values, 0)` before you mix them.",
    ],
    values=[
        Values(
            _cache_cases,
            _attended,
            think="For each head, divide the query's dot products with the keys by √size, take the softmax "
            "over the slots in use, and mix those slots' values.",
            mistakes=[
                Mistake(
                    lambda query, keys, values, first, last: _attended(
                        query * np.sqrt(query.shape[1]), keys, values, first, last
                    ),
                    "The scores were not scaled. Divide them by the square root of a head's size.",
                ),
                Mistake(
                    lambda query, keys, values, first, last: (
                        _attended(query, keys, values, first, last - 1) if last > first else 0 * query
                    ),
                    "That leaves out slot `last`, which is in use too.",
                ),
                Mistake(
                    lambda query, keys, values, first, last: _attended(query, keys, values, 0, last),
                    "That also attends to the slots before `first`, which belong to another text.",
                ),
                Mistake(
                    _with_scores_of_zero,
                    "The unused slots got a score of 0, and exp(0) is 1, so they still took some of the "
                    "weight. Leave them out of the softmax with `where=`, or give them a score of −inf.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("IndexError.*static|ConcretizationTypeError|NonConcreteBooleanIndexError"): "`first` "
        "and `last` are traced, so they cannot set a shape. Keep all the slots, and mask the unused ones.",
        Raised.matching("TracerBoolConversionError|truth value of an array"): "Python's `and`, and a chain "
        "such as `a <= b <= c`, need one true or false. Join two masks with `&`.",
    },
    techniques=[no_loop("slots", lambda n: [floats(2, 3), floats(n, 2, 3), floats(n, 2, 3), ints(), ints()])],
)
