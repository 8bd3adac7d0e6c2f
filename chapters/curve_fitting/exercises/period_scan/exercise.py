from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, no_loop


def _scan_cases(rng: np.random.Generator) -> Iterator[Case]:
    y = np.array([7.0, 6.0, 3.0, 4.0, 7.0, 6.0])
    yield (first := Case(t=np.arange(6.0), y=y, periods=np.array([5.0])))
    t = np.arange(257) / 25 + rng.uniform(0, 0.04, 257)
    y = 4 + 2 * np.sin(2 * np.pi * t / 2.5 + rng.uniform(0, 6)) + rng.normal(0, 0.5, 257)
    yield Case(t=t, y=y, periods=np.array([3.1, 1.3, 6.0, 2.5, 2.0]))
    yield hard.vary(
        first,
        {"y": np.array([7.0, np.nan, 3.0, 5.0, 9.0, 0.0])},
        "Here one reading is a gap, which must count for nothing. The reading of 0 counts like any other.",
    )
    uneven = hard.vary(
        first,
        {
            "t": np.array([2.5, -1.25, 0.5, 4.75, -3.0, 1.5]),
            "y": np.array([np.nan, -2.5, 1.25, 0.5, 3.5, np.nan]),
            "periods": np.array([7.5]),
        },
        "Here there are two gaps. The times are in no order, and some times and readings are negative.",
    )
    yield uneven
    yield hard.vary(first, {"t": np.array([0.0, 0, 2, 3, 0, 0])}, "Here four readings share one time.")
    yield hard.vary(
        first,
        {"y": np.array([7.0, np.nan, 3.0, np.nan, 9.0, np.nan])},
        "Here only three readings are left, so a wave goes exactly through them.",
    )
    yield from hard.scales(uneven, "y", power=2)
    yield from hard.scales(uneven, "t", "periods", power=0)
    yield from hard.offset(uneven, "y", gain=4)


def _scan(t: np.ndarray, y: np.ndarray, periods: np.ndarray, terms: slice = slice(None)) -> np.ndarray:
    t, y = t[~np.isnan(y)], y[~np.isnan(y)]
    misfits = []
    for angle in 2 * np.pi * t / periods[:, None]:
        design = np.column_stack([np.ones_like(t), np.sin(angle), np.cos(angle)])[:, terms]
        misfits.append(np.sum((design @ np.linalg.lstsq(design, y)[0] - y) ** 2))
    return np.array(misfits)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Find the right valley without iterating. A wave of any amplitude and phase about any level can be
        written a + b · sin(2πt / period) + c · cos(2πt / period), which is *linear* in a, b and c. For
        each of `periods`, of shape (k,), return the lowest sum of squared residuals that any a, b and c give
        on the readings `y` at the times `t`, both of shape (n,). A NaN in `y` is a gap, and is left out.
        All other numbers are finite. The periods are positive, and at most twice as long as the readings
        span. There are always enough readings to settle a, b and c.
    """,
    hints=[
        "For one period, the wave is a matrix of shape (n, 3) times (a, b, c). What are its columns?",
        "`jnp.linalg.lstsq` finds the best (a, b, c). A row of zeros, with a y of zero, changes nothing.",
        "Zero the gaps in the matrix and in `y` with `jnp.where`, solve, and add up the squared residuals. "
        "Then `vmap` over the periods.",
    ],
    values=[
        Values(
            _scan_cases,
            _scan,
            rtol=1e-3,
            atol=1e-3,
            think="For each period, fit the columns 1, sin and cos, and add up the squares of what is left.",
            mistakes=[
                Mistake(
                    lambda t, y, periods: _scan(t, y, periods, slice(1, 3)),
                    "That is the best fit of a wave that swings about 0. The level a needs a column of ones.",
                ),
                Mistake(
                    lambda t, y, periods: _scan(t, y, periods, slice(0, 2)),
                    "That is the best fit with no cosine, so the wave cannot shift sideways. It needs all "
                    "three columns.",
                ),
                Mistake(
                    lambda t, y, periods: _scan(t, np.nan_to_num(y), periods),
                    "That is the result if each gap counts as a reading of 0. A gap must not affect the fit: "
                    "is its row of the matrix 0 too?",
                ),
                Mistake(
                    lambda t, y, periods: _scan(t, y - np.nanmean(y), periods, slice(1, 3)),
                    "That is the result if the level a is fixed at the mean of `y`. The mean is the best "
                    "level only if the wave averages to 0 over the readings. Fit a together with b and c.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "NonConcreteBooleanIndexError"
        ): "Indexing with a boolean mask gives a shape that depends on the values, "
        "which `jit` does not allow. Keep all n rows, and set those of the gaps to 0."
    },
    techniques=[
        no_loop(
            "periods",
            lambda k: [floats(9), floats(9), floats(k)],
            think="Write the fit for one period, and `vmap` it.",
        )
    ],
)
