"""The data sets, against facts that their sources publish."""

import numpy as np
import pytest

from jaxbook.data import load_digits


def pictures(part):
    images, labels = load_digits(part)
    return sorted((image.tobytes(), label) for image, label in zip(images, labels, strict=True))


def test_digits_are_whole():
    images, labels = load_digits()
    assert (images.shape, images.dtype, labels.dtype) == ((1797, 8, 8), np.float32, np.int32)
    assert np.bincount(labels).tolist() == [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]
    assert np.unique(16 * images).tolist() == list(range(17))


def test_the_split_is_a_stratified_partition():
    assert sorted(pictures("train") + pictures("test")) == pictures("all")
    held, everything = (np.bincount(load_digits(part).labels) for part in ("test", "all"))
    assert np.abs(held - everything / 5).max() <= 0.5


def test_the_split_never_changes():
    assert (16 * load_digits("test").images).sum() == 111461


def test_an_unknown_part_is_named():
    with pytest.raises(ValueError, match="got 'validation'"):
        load_digits("validation")
