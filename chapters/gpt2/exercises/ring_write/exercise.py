from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _written(cache: np.ndarray, new: np.ndarray, slots: np.ndarray) -> np.ndarray:
    for slot, row in zip(slots, new, strict=True):
        if slot < len(cache):
            cache[slot] = row
    return cache


def _ring_cases(rng: np.random.Generator) -> Iterator[Case]:
    cache, new = np.arange(1.0, 11).reshape(5, 2), np.array([[20.0, 21], [30, 31], [40, 41]])
    yield from (Case(cache=cache, new=new, start=np.int64(start)) for start in (1, 0, 2, 3, 4, 5, 6, 14))
    yield (drawn := Case(cache=rng.normal(size=(5, 2)), new=rng.normal(size=(3, 2)), start=np.int64(100_003)))
    yield from hard.zeros(drawn, "new")
    yield from hard.scales(drawn, "cache", power=0, factors=[2.0**20])
    yield from hard.scales(drawn, "cache", "new", power=1)
    yield Case(cache=rng.normal(size=(1, 1)), new=rng.normal(size=(1, 1)), start=np.int64(7))
    yield Case(cache=rng.normal(size=(257, 3)), new=rng.normal(size=(257, 3)), start=rng.integers(300, 500))


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Some models attend only to the most recent tokens. Their cache is a *ring buffer*, which never gets
        full: position p goes into slot `p % slots`, and replaces what was there. `cache` has shape (slots,
        size). The rows of `new`, of shape (t, size), belong to the positions from `start` on. Return the
        cache with them written in. `start` is traced and not negative, and t is from 1 to `slots`.
    """,
    hints=[
        "With five slots, where do positions 3, 4 and 5 go? Can one slice cover those slots?",
        "An array of indices can name any slots, and its shape does not depend on `start`.",
        "The positions are `start + jnp.arange(len(new))`. Turn them into slots, and use `.at[slots].set`.",
    ],
    values=[
        Values(
            _ring_cases,
            lambda cache, new, start: _written(cache, new, (start + np.arange(len(new))) % len(cache)),
            think="Row i of `new` replaces slot `(start + i) % slots`. The other slots stay as they are.",
            mistakes=[
                Mistake(
                    lambda cache, new, start: _written(
                        cache, new, min(start % len(cache), len(cache) - len(new)) + np.arange(len(new))
                    ),
                    "The rows were moved back until they fitted, as `dynamic_update_slice` does. Those that "
                    "pass the last slot must go on from slot 0.",
                ),
                Mistake(
                    lambda cache, new, start: _written(cache, new, start % len(cache) + np.arange(len(new))),
                    "The rows that pass the last slot were dropped. Take the remainder of every position, "
                    "and not only of `start`.",
                ),
                Mistake(
                    lambda cache, new, start: _written(cache, new, start + np.arange(len(new))),
                    "The rows that pass the last slot were dropped, as `.at[].set` does with an index that "
                    "is out of range. Position p belongs in slot `p % slots`.",
                ),
                Mistake(
                    lambda cache, new, start: cache,
                    "That is the old cache. An update returns a new array: do you return that one?",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "IndexError.*static|ConcretizationTypeError"
        ): "`start` is traced, so it cannot be an "
        "end of a slice or of `jnp.arange`. Add it to `jnp.arange(len(new))`."
    },
    techniques=[no_loop("new rows", lambda t: [floats(t + 3, 2), floats(t, 2), ints()])],
)
