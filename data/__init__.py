"""Small real data sets, which load offline. README.md, beside this file, gives their origins and licences."""

from importlib import resources
from typing import Literal, NamedTuple

import numpy as np

__all__ = ["Digits", "load_digits"]


class Digits(NamedTuple):
    """Pictures of handwritten digits, and which digit each one is."""

    images: np.ndarray
    """Shape (n, 8, 8), float32, from 0 for blank paper to 1 for solid ink."""
    labels: np.ndarray
    """Shape (n,), int32, from 0 to 9."""


def load_digits(part: Literal["all", "train", "test"] = "all") -> Digits:
    """The 1,797 handwritten digits of Alpaydin and Kaynak (1998, CC BY 4.0), or a fixed part of them.

    "test" is a fifth of each digit's pictures, chosen once at random, and "train" is the rest.

    >>> images, labels = load_digits("train")
    >>> images.shape, labels.shape, len(load_digits("test").labels)
    ((1438, 8, 8), (1438,), 359)
    """
    if part not in ("all", "train", "test"):
        raise ValueError(f'part must be "all", "train" or "test", got {part!r}.')
    with resources.files("jaxbook.data").joinpath("digits.csv").open(encoding="ascii") as file:
        rows = np.loadtxt(file, delimiter=",", skiprows=1, dtype=np.int32)
    if part != "all":
        rows = rows[_held_out(rows[:, -1]) == (part == "test")]
    return Digits(rows[:, :-1].reshape(-1, 8, 8).astype(np.float32) / 16, rows[:, -1].copy())


def _held_out(labels: np.ndarray) -> np.ndarray:
    rng = np.random.RandomState(0)  # NumPy promises never to change this stream, unlike default_rng's.
    held = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        held[rng.permutation(members)[: round(len(members) / 5)]] = True
    return held
