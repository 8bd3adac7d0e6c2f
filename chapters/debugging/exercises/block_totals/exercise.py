from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, NotFinite, Values, constant_size, floats, hard


def _block_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(flows=np.array([1.0, 2.0, 4.0, 8.0]), width=2)
    yield (uneven := Case(flows=np.array([1.0, 2.0, 4.0, 8.0]), width=3))
    yield Case(flows=rng.normal(size=1), width=1)
    # These add up exactly, so a difference of running sums is as accurate as any other way.
    yield Case(flows=(2 * rng.integers(-2000, 2000, 257) + 1) / 2048, width=24)
    think = "Here some flows are 0 or negative, and the last block's total is 0."
    yield (signed := hard.vary(uneven, {"flows": np.array([-2.5, 0.0, 1.25, 0.0])}, think))
    yield from hard.scales(signed, "flows", power=1)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Cut `flows`, of shape (n,), into blocks of `width` hours, where 1 ≤ `width` ≤ n, and return each
        block's total. The last block may be shorter. The starter uses `dynamic_slice`, which takes `width`
        entries from a traced `start`. It is right for whole days, but the totals for 50 hours add up to too
        much. Watch what each block holds, and repair it.
    """,
    hints=[
        "Use `jnp.arange(5.0)` and a width of 3. What does `jax.debug.print` show for `start` and `block`?",
        "A slice that would run off the end is moved back until it fits, so some hours are counted twice.",
        "Pad `flows` with `-len(flows) % width` zeros before you slice it.",
    ],
    values=[
        Values(
            _block_cases,
            lambda flows, width: np.array([flows[i : i + width].sum() for i in range(0, len(flows), width)]),
            static=["width"],
            think="Each hour belongs to exactly one block, and no block is empty.",
            mistakes=[
                Mistake(
                    lambda flows, width: flows[: len(flows) // width * width].reshape(-1, width).sum(axis=1),
                    "Those are the totals of the whole blocks only. The hours of the short block at the end "
                    "count too.",
                ),
                Mistake(
                    lambda flows, width: (
                        np.pad(flows, (0, -len(flows) % width), "edge").reshape(-1, width).sum(axis=1)
                    ),
                    "The last hour is counted more than once. Do you read past the end? An index past the "
                    "end reads the last entry.",
                ),
                Mistake(
                    lambda flows, width: np.array(
                        [flows[: i + width][-width:].sum() for i in range(0, len(flows), width)]
                    ),
                    "The last total is that of the last `width` hours, so it overlaps the one before. Was a "
                    "slice moved back to fit?",
                ),
            ],
        )
    ],
    advice={
        NotFinite: "The flows are finite, so the totals should be too. Do you read past the end with "
        '`mode="fill"` or `jnp.take`? They give NaN there, unless you pass `fill_value=0`.'
    },
    techniques=[constant_size("blocks", lambda n: [floats(3 * n + 1)], call=lambda answer, x: answer(x, 3))],
)
