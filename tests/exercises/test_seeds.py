"""Every exercise is fit to be graded on a seed that the learner has not seen."""

import zlib

import jax
import numpy as np
import pytest
import scipy.sparse

from jaxbook import exercises
from jaxbook.checking import compare


def each(chosen):
    return pytest.mark.parametrize("exercise", chosen, ids=lambda e: f"{e.chapter}-{e.name}")


each_with_values = each([exercise for exercise in exercises() if exercise.values])


def private_seed(exercise):
    """A 64-bit seed that is the same in every run."""
    return 2**63 + zlib.crc32(exercise.name.encode())


def expected_results(exercise, seed):
    """For each `Values`, the reference's result on each case."""
    rng = np.random.default_rng(seed)
    results = [[v.reference(*case.for_reference()) for case in list(v.cases(rng))] for v in exercise.values]
    return jax.tree.map(lambda leaf: leaf.toarray() if scipy.sparse.issparse(leaf) else leaf, results)


@each_with_values
def test_results_memorised_from_the_public_seed_are_wrong_on_another(exercise):
    public, private = (expected_results(exercise, seed) for seed in (0, private_seed(exercise)))
    for values, memorised, expected in zip(exercise.values, public, private, strict=True):
        assert compare(memorised, expected, values.rtol, values.atol), values.shown


@each_with_values
def test_one_seed_always_gives_the_same_results(exercise):
    first, second = (expected_results(exercise, private_seed(exercise)) for _ in range(2))
    assert compare(first, second, rtol=0, atol=0) is None


class Drawn(Exception):
    """Stops a technique at its first draw, before the slow part."""


class Tripwire:
    def __getattr__(self, name):
        raise Drawn


@each([exercise for exercise in exercises() if not exercise.values])
def test_an_exercise_without_values_draws_from_the_seed(exercise):
    answer = exercise.define(exercise.solution.code)
    with pytest.raises(Drawn):
        for technique in exercise.techniques:
            technique.test(answer, Tripwire())
