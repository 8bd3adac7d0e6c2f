from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_loop


def _moved(image: np.ndarray, offset: np.ndarray) -> np.ndarray:
    # Each pixel's ink is shared among the pixels that lie less than 1 from where it lands.
    down, right = (
        np.maximum(1 - np.abs(np.arange(n)[:, None] - np.arange(n) - by), 0)
        for n, by in zip(image.shape, offset, strict=True)
    )
    return down @ image @ right.T


def _to_middle(image: np.ndarray) -> np.ndarray:
    centre = (np.indices(image.shape) * image).sum(axis=(1, 2)) / (image.sum() or 1)
    return (np.array(image.shape) - 1) / 2 - centre


def _centre_cases(rng: np.random.Generator) -> Iterator[Case]:
    dot = np.zeros((3, 5))
    dot[1, 1] = 4
    yield (first := Case(image=dot))
    yield (drawn := Case(image=rng.uniform(0.2, 1, dot.shape) * np.linspace(1, 0.1, 5) * [[0.1], [0.4], [1]]))
    rows, columns = np.indices((8, 12))
    yield Case(
        image=rng.uniform(0.5, 1, rows.shape) * 0.5 ** (rows + 11 - columns),
        think="Most of this ink is in one corner, so it has far to move. The height and the width are even, "
        "so the middle lies between pixels.",
    )
    yield Case(
        image=rng.uniform(0.5, 1, (1, 4)) * [8, 4, 2, 1],
        think="This picture has only one row, so it moves only sideways.",
    )
    yield hard.vary(
        first,
        {"image": drawn.args["image"] / 64},
        "This picture is faint: its ink adds up to less than 1. Its centre is that of a darker copy.",
        scale=1 / 64,
    )
    yield hard.vary(first, {"image": 0 * dot}, "This picture is blank, so its centre of ink is 0 / 0.")
    yield hard.vary(
        first, {"image": 0 * dot + 3}, "The ink is spread evenly, so the picture stays where it is."
    )
    yield from hard.scales(drawn, "image", power=1, factors=(2.0**-50, 2.0**20))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Undo the scanner's slip. The *centre of ink* of an `image` of shape (h, w) is its mean row and mean
        column, with each pixel weighted by its ink, which is never negative. Shift the picture by the offset
        that leads from there to the middle, ((h − 1) / 2, (w − 1) / 2). Shift as `shift` does, which you may
        call: linearly, with blank paper outside. (It is `shift_image` in `jaxbook.chapters.library_tour`.) A
        blank picture stays blank.
    """,
    hints=[
        "If all the ink is in row 1 of 5, how far down must the picture move?",
        "With `rows, columns = jnp.indices(image.shape)`, the mean row is "
        "`(rows * image).sum() / image.sum()`.",
        "The offset is the middle minus the centre of ink. If there is no ink, divide by 1 instead of 0.",
    ],
    values=[
        Values(
            _centre_cases,
            lambda image: _moved(image, _to_middle(image)),
            think="The offset (down, right) is the middle minus the centre of ink. Pixel [r, c] of the "
            "result is read from the place (r − down, c − right).",
            mistakes=[
                Mistake(
                    lambda image: _moved(image, -_to_middle(image)),
                    "The ink moved away from the middle. Is the sign of the offset right?",
                ),
                Mistake(
                    lambda image: _moved(image, _to_middle(image)[::-1]),
                    "That is the shift with the two parts of the offset swapped. The first is down, and the "
                    "second is right.",
                ),
                Mistake(
                    lambda image: _moved(image, _to_middle(image) + 0.5),
                    "The picture is half a pixel too far down and to the right. Do you take h / 2 as the "
                    "middle? The middle of rows 0, 1 and 2 is 1, which is (h − 1) / 2.",
                ),
                Mistake(
                    lambda image: _moved(image, _to_middle(image).round()),
                    "The picture has moved by whole pixels. Is the offset rounded, or is the nearest pixel "
                    "taken? Keep the fraction, and interpolate linearly.",
                ),
            ],
        )
    ],
    techniques=[no_loop("pixels", lambda n: [floats(n, n)])],
)
